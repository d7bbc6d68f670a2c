import { CONTINUATION } from '../../automata/terms/bytes.ts';
import type { TokenTest } from '../../automata/terms/term.ts';
import type { Domain } from '../../ir/expression.ts';
import type { TokenTable } from '../../vocabulary/token-table.ts';
import { BETWEEN_CHARACTERS, utf8After } from '../../vocabulary/utf8.ts';

/** What the leaves of a grammar cost. Infinity rules one out. */
export interface Prices {
  /** The cheapest of the symbols `from` to `to`: at least 1. */
  range(from: number, to: number): number;
  token(test: TokenTest): number;
  /** What a value costs beyond the cheapest, for having to differ from those before it. */
  newValue(domain: Domain): number;
  /** If not, whatever cannot be measured is ruled out: deferred parts, and values that may turn out to be repeats. */
  readonly isEstimate: boolean;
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
export const ESTIMATED_BYTES: Prices = {
  range: widthOf,
  token: () => 1,
  newValue: () => 0,
  isEstimate: true,
};

/**
 * One token for each byte. A finite cost proves that so many tokens, none of them banned, are enough.
 * `dearest` has the bytes of the longest among as many different values as a scope needs.
 */
export function byteByByte(
  table: TokenTable,
  singles: ReadonlyMap<number, number>,
  banned: ReadonlySet<number>,
  dearest: ReadonlyMap<Domain, number>,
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
    // One of the values that a walk has found is still unused. Its whole length is added, to leave a margin.
    newValue: (domain) => (domain.needed <= 1 ? 0 : (dearest.get(domain) ?? Infinity)),
    isEstimate: false,
  };
}
