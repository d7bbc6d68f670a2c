import { charSet, intersect, rangesOf, type CharRange, type CharSet } from '../../ir/char-set.ts';
import { listOf } from '../../ir/list-of.ts';
import type { Quoting } from '../../ir/quoting.ts';
import { sortInPlace } from '../sort.ts';
import { numbersBetween, type Numerals } from './digits.ts';
import { byStart, Edge, type Term } from './term.ts';
import type { TermPool } from './term-pool.ts';

export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;
export const UNICODE_ESCAPE = 0x75;

/** Of a term that is inside a string. */
export const quotingOf = (term: Term): Quoting => term.payload as Quoting;

/** By the character after a backslash: the character that the two stand for. */
export const SHORT_ESCAPES = new Map(
  Array.from('"\\/bfnrt', (letter, index) => [letter.charCodeAt(0), '"\\/\b\f\n\r\t'.charCodeAt(index)]),
);

const HEX: Numerals = {
  radix: 16,
  digit(pool, low, high) {
    const letters = (ten: number): CharRange => [ten + Math.max(low, 10) - 10, ten + high - 10];
    return pool.chars(charSet([[0x30 + low, 0x30 + Math.min(high, 9)], letters(0x41), letters(0x61)]));
  },
};

/** The edges of a JSON string's text, from those of its value. */
export function quotedEdges(
  pool: TermPool,
  value: Term,
  valueEdges: readonly Edge[],
  quoting: Quoting,
): Edge[] {
  const { unescaped } = quoting;
  const edges = listOf<Edge>();
  if (value.nullable) edges.push(new Edge(QUOTE, QUOTE, pool.empty));
  if (valueEdges.length > 0) edges.push(new Edge(BACKSLASH, BACKSLASH, pool.escaped(value, quoting)));
  for (const edge of valueEdges) {
    const target = pool.quoted(edge.target, quoting);
    for (let i = 0; i < unescaped.length; i += 2) {
      const from = Math.max(edge.from, unescaped[i]);
      const to = Math.min(edge.to, unescaped[i + 1]);
      if (from <= to) edges.push(new Edge(from, to, target));
    }
  }
  return sortInPlace(edges, byStart);
}

export function afterBackslash(pool: TermPool, valueEdges: readonly Edge[], quoting: Quoting): Term {
  const sets = new Map<Term, number[]>();
  for (const { from, to, target } of valueEdges) {
    if (sets.get(target)?.push(from, to) === undefined) sets.set(target, [from, to]);
  }
  return pool.or(
    Array.from(sets, ([target, set]) =>
      pool.cat(escapesOf(pool, intersect(set, quoting.escaped)), pool.quoted(target, quoting)),
    ),
  );
}

/** Every escape for a member of `set`, without its backslash. A surrogate comes only as half of a pair. */
export function escapesOf(pool: TermPool, set: CharSet): Term {
  const key = pool.chars(set);
  let escapes = pool.escapes.get(key);
  if (escapes) return escapes;
  const short = [...SHORT_ESCAPES]
    .filter(([, char]) => intersect(set, [char, char]).length > 0)
    .map(([letter]) => pool.char(letter));
  const units = rangesOf(intersect(set, [0, 0xffff])).map(([from, to]) =>
    numbersBetween(pool, HEX, 4, from, to),
  );
  const pairs = rangesOf(intersect(set, [0x10000, 0x10ffff])).map((range) => surrogatePairs(pool, range));
  escapes = pool.or([...short, pool.cat(pool.text('u'), pool.or([...units, ...pairs]))]);
  pool.escapes.set(key, escapes);
  return escapes;
}

/** A pair is a two-digit number in base 1024, whose digits are written from D800 and from DC00. */
function surrogatePairs(pool: TermPool, [from, to]: CharRange): Term {
  const halves: Numerals = {
    radix: 1024,
    digit(_, low, high, place) {
      const first = place === 1 ? 0xd800 : 0xdc00;
      return pool.cat(
        pool.text(place === 1 ? '' : '\\u'),
        numbersBetween(pool, HEX, 4, first + low, first + high),
      );
    },
  };
  return numbersBetween(pool, halves, 2, from - 0x10000, to - 0x10000);
}
