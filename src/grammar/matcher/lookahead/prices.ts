import { CONTINUATION } from '../../automata/terms/bytes.ts';
import type { TokenTest } from '../../automata/terms/term.ts';
import type { TokenTable } from '../../vocabulary/token-table.ts';
import { BETWEEN_CHARACTERS, utf8After } from '../../vocabulary/utf8.ts';

/** What the leaves of a grammar cost. Infinity rules one out. */
export interface Prices {
  /** The cheapest of the symbols `from` to `to`: at least 1. */
  range(from: number, to: number): number;
  token(test: TokenTest): number;
  /** Whether a deferred part costs what its stand-in does, or is ruled out. */
  readonly trustsStandIns: boolean;
}

/** A range whose first characters all lack tokens is ruled out, which only makes a bound looser. */
const MOST_CHARACTERS_TRIED = 128;

const encoder = new TextEncoder();

function bytesOf(symbol: number): Uint8Array {
  if (symbol >= CONTINUATION) return Uint8Array.of(0x80 + symbol - CONTINUATION);
  return encoder.encode(String.fromCodePoint(symbol));
}

function widthOf(symbol: number): number {
  if (symbol < 0x80 || symbol >= CONTINUATION) return 1;
  return symbol < 0x800 ? 2 : symbol < 0x10000 ? 3 : 4;
}

/** Length in bytes, whether or not there are tokens for them. It guides a search, and proves nothing. */
export const ESTIMATED_BYTES: Prices = { range: widthOf, token: () => 1, trustsStandIns: true };

/** One token for each byte. A finite cost proves that so many tokens, none of them banned, are enough. */
export function byteByByte(
  table: TokenTable,
  singles: ReadonlyMap<number, number>,
  banned: ReadonlySet<number>,
): Prices {
  const asciiTokens = [...singles].filter(([byte]) => byte < 0x80).map(([, token]) => token);
  return {
    range(from, to) {
      for (let symbol = from; symbol <= Math.min(to, from + MOST_CHARACTERS_TRIED); symbol++) {
        if (symbol < 0x80 ? singles.has(symbol) : bytesOf(symbol).every((byte) => singles.has(byte)))
          return widthOf(symbol);
      }
      return Infinity;
    },
    token({ id, negated, utf8 }) {
      // A token that splits a character restricts those after it.
      const isWhole = negated
        ? asciiTokens.some((token) => token !== id)
        : !banned.has(id) && utf8After(BETWEEN_CHARACTERS, table.bytesOf(id)) === BETWEEN_CHARACTERS;
      return isWhole && utf8 === BETWEEN_CHARACTERS ? 1 : Infinity;
    },
    trustsStandIns: false,
  };
}
