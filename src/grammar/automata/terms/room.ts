import { isCofinite } from './relax.ts';
import { TermKind, type Term } from './term.ts';
import type { TermPool } from './term-pool.ts';

const QUOTE = 0x22;

/** If any text can start a match of `value` so long as it is short enough: the most characters. */
export function roomIn(pool: TermPool, value: Term): number | undefined {
  const isEndless = (term: Term): boolean => roomIn(pool, term) === Infinity;
  if (pool.isLengthBound(value)) return value.max;
  if (value === pool.anyChar) return 1;
  if (isCofinite(value)) return Infinity;
  const { kind, items } = value;
  if (kind === TermKind.Cat) return items[0] === pool.anyText && items[1].plain ? Infinity : undefined;
  if (kind === TermKind.Or) return items.some(isEndless) ? Infinity : undefined;
  if (kind !== TermKind.And || !items.every(isEndless)) return undefined;
  // Two patterns could contradict each other; ruling out short or listed texts cannot.
  return items.filter((item) => !pool.isLengthBound(item) && !isCofinite(item)).length < 2
    ? Infinity
    : undefined;
}

/** Whether a term is the rest of a quoted string that any text can go on. */
export function isInFreeString(pool: TermPool, { kind, items }: Term): boolean {
  return (kind === TermKind.Quoted || kind === TermKind.Escaped) && roomIn(pool, items[0]) === Infinity;
}

/** Whether all of a term's texts start with such a string. */
export function opensFreeString(pool: TermPool, term: Term): boolean {
  while (term.kind === TermKind.Cat && term.lead < 0) term = term.items[0];
  return term.kind === TermKind.Cat && term.lead === QUOTE && isInFreeString(pool, term.items[1]);
}
