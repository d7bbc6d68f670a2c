import { QUOTE } from './json-string.ts';
import { isCofinite } from './relax.ts';
import { TermKind, type Term } from './term.ts';
import type { TermPool } from './term-pool.ts';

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

/** Whether every start of a match can be finished in endlessly many ways. */
function isOpenEnded(pool: TermPool, term: Term): boolean {
  if (roomIn(pool, term) === Infinity) return true;
  while (term.kind === TermKind.Cat) term = term.items[1];
  if (term.kind === TermKind.Or) return term.items.every((item) => isOpenEnded(pool, item));
  if (term.kind !== TermKind.And) return term.kind === TermKind.Repeat && term.max === Infinity && term.plain;
  const conditions = term.items.filter((item) => !isCofinite(item));
  return conditions.length === 1 && isOpenEnded(pool, conditions[0]);
}

/** Whether a term is the rest of a quoted string that has endlessly many values, however it goes on until its quote. */
export function isInFreeString(pool: TermPool, { kind, items }: Term): boolean {
  return (kind === TermKind.Quoted || kind === TermKind.Escaped) && isOpenEnded(pool, items[0]);
}

/** Whether all of a term's texts start with such a string. */
export function opensFreeString(pool: TermPool, term: Term): boolean {
  while (term.kind === TermKind.Cat && term.lead < 0) term = term.items[0];
  return term.kind === TermKind.Cat && term.lead === QUOTE && isInFreeString(pool, term.items[1]);
}
