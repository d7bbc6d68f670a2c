import { mapList } from '../../ir/list-of.ts';
import { afterChar, edgesOf, seekEdge } from './derivatives.ts';
import { numbersBetween, type Numerals } from './digits.ts';
import { isLive } from './liveness.ts';
import { TermKind, type Term } from './term.ts';
import type { TermPool } from './term-pool.ts';

/**
 * Terms speak of characters. Between the bytes of one, the continuation bytes still due are
 * written as symbols past the last code point, so that the rest is an ordinary term.
 */
export const CONTINUATION = 0x110000;

const CONTINUATIONS: Numerals = {
  radix: 64,
  digit: (pool, low, high) => pool.chars([CONTINUATION + low, CONTINUATION + high]),
};

/** The least code point with 1, 2 or 3 continuation bytes; below it a spelling is overlong. */
const LEAST = [0, 0x80, 0x800, 0x10000];

/** What remains of a regular term after one byte of UTF-8, or `nothing` if no text goes on that way. */
export function afterByte(pool: TermPool, term: Term, byte: number): Term {
  if (byte >= 0xc0) return afterLeadByte(pool, term, byte);
  const rest = afterChar(pool, term, byte < 0x80 ? byte : CONTINUATION + byte - 0x80);
  // The parser takes options apart, and reads those that start with fixed text without asking what comes after.
  if (!rest.plain && rest.kind === TermKind.Or)
    return pool.or(rest.items.filter((item) => isLive(pool, item)));
  return isLive(pool, rest) ? rest : pool.nothing;
}

function afterLeadByte(pool: TermPool, term: Term, byte: number): Term {
  if (byte > 0xf4) return pool.nothing;
  const width = byte < 0xe0 ? 1 : byte < 0xf0 ? 2 : 3;
  const base = (byte & (0x3f >> width)) << (6 * width);
  const low = Math.max(base, LEAST[width]);
  const high = Math.min(base + (1 << (6 * width)), CONTINUATION) - 1;
  const edges = edgesOf(pool, term);
  let rest = pool.nothing;
  for (let i = seekEdge(edges, low); i < edges.length && edges[i].from <= high; i++) {
    const { from, to, target } = edges[i];
    if (!isLive(pool, target)) continue;
    const due = continuations(pool, width, Math.max(from, low) - base, Math.min(to, high) - base);
    rest = pool.either(rest, pool.cat(due, target));
  }
  return rest;
}

function continuations(pool: TermPool, width: number, low: number, high: number): Term {
  if (low > 0 || high + 1 < 1 << (6 * width)) return numbersBetween(pool, CONTINUATIONS, width, low, high);
  const any = CONTINUATIONS.digit(pool, 0, 63, 0);
  return width === 1 ? any : pool.cat(any, continuations(pool, width - 1, 0, high >> 6));
}

const scratch = new Uint8Array(256);

/** Every byte that one of the parts may read next, and perhaps some that none may, in rising order. */
export function nextBytes(pool: TermPool, parts: readonly { rest: Term }[]): Uint8Array {
  const lists = mapList(parts, ({ rest }) => edgesOf(pool, rest));
  scratch.fill(0);
  for (const edges of lists)
    for (const { from, to } of edges) scratch.fill(1, firstByte(from), firstByte(to) + 1);
  let count = 0;
  for (let byte = 0; byte < scratch.length; byte++) if (scratch[byte]) scratch[count++] = byte;
  return scratch.slice(0, count);
}

/** The byte that a character starts with. It never falls as the character rises. */
export function firstByte(symbol: number): number {
  if (symbol < 0x80) return symbol;
  if (symbol < 0x800) return 0xc0 | (symbol >> 6);
  if (symbol < 0x10000) return 0xe0 | (symbol >> 12);
  return symbol < CONTINUATION ? 0xf0 | (symbol >> 18) : 0x80 + symbol - CONTINUATION;
}
