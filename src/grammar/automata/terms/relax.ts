import { listOf } from '../../ir/list-of.ts';
import { quotingOf } from './json-string.ts';
import { lengthCapOf, withoutLengthCap } from './liveness.ts';
import { TermKind, type Relaxed, type Term } from './term.ts';
import { UNBOUNDED, type TermPool } from './term-pool.ts';

/** Below this, a count is as likely to recur from grammar to grammar as no count. */
const LEAST_RELAXED_COUNT = 5;
/** Counters past this many items of a sequence are left as they are. */
const FARTHEST_RELAXED = 8;

/** Drops upper bounds or, if there are none, the conditions that rule out only a few short texts. */
export function relax(pool: TermPool, term: Term): Relaxed {
  if (term.relaxed) return term.relaxed;
  let relaxed = dropUpperBounds(pool, term);
  if (relaxed.term === term && term.kind === TermKind.Quoted && term.items[0].kind === TermKind.And) {
    const kept = term.items[0].items.filter((item) => !pool.isLengthBound(item) && !isCofinite(item));
    relaxed = { term: pool.quoted(pool.and(kept), quotingOf(term)), slack: 0 };
  }
  return (term.relaxed = relaxed);
}

/** Whether a term matches all but a few texts. */
export function isCofinite({ kind, items }: Term): boolean {
  return kind === TermKind.Not && items[0].longest < UNBOUNDED;
}

function unchanged(term: Term): Relaxed {
  return { term, slack: Infinity };
}

function dropUpperBounds(pool: TermPool, term: Term): Relaxed {
  if (term.narrow) return unchanged(term);
  pool.meter.spend(1);
  switch (term.kind) {
    case TermKind.Repeat:
      return dropCount(pool, term);
    case TermKind.Cat:
      return dropFirstBound(pool, term);
    case TermKind.Or:
      return dropWithin(pool, term.items, (options) => pool.or(options)) ?? unchanged(term);
    case TermKind.Quoted:
      return (
        dropWithin(pool, term.items, ([value]) => pool.quoted(value, quotingOf(term))) ?? unchanged(term)
      );
    case TermKind.And:
      return dropLengthCap(pool, term);
    default:
      return unchanged(term);
  }
}

/** What `rebuild` makes of the relaxed items. Undefined if none of them has a bound to drop. */
function dropWithin(
  pool: TermPool,
  items: readonly Term[],
  rebuild: (items: Term[]) => Term,
): Relaxed | undefined {
  const inner = listOf<Term>();
  let slack = Infinity;
  for (let i = 0; i < items.length; i++) {
    const relaxed = dropUpperBounds(pool, items[i]);
    inner.push(relaxed.term);
    slack = Math.min(slack, relaxed.slack);
  }
  return slack === Infinity ? undefined : { term: rebuild(inner), slack };
}

/** `x{2,50}` becomes `x{2,}`. */
function dropCount(pool: TermPool, repeat: Term): Relaxed {
  const { min, max, items } = repeat;
  if (max === Infinity || max < LEAST_RELAXED_COUNT || max === min) return unchanged(repeat);
  return { term: pool.repeat(items[0], min, Infinity), slack: max * Math.max(items[0].shortest, 1) };
}

/** Only the first counter goes, so that a near bound further on does not spoil a far one's slack. */
function dropFirstBound(pool: TermPool, sequence: Term): Relaxed {
  const before = listOf<Term>();
  for (let rest = sequence; rest !== pool.empty && before.length < FARTHEST_RELAXED;) {
    const head = rest.kind === TermKind.Cat ? rest.items[0] : rest;
    const { term, slack } = dropUpperBounds(pool, head);
    rest = head === rest ? pool.empty : rest.items[1];
    before.push(term);
    if (slack < Infinity) return { term: pool.sequence([...before, rest]), slack };
  }
  return unchanged(sequence);
}

/** The cap starts to tell once it leaves too little room to meet the other conditions. */
function dropLengthCap(pool: TermPool, intersection: Term): Relaxed {
  const cap = lengthCapOf(pool, intersection);
  if (!cap || cap.max === Infinity) return unchanged(intersection);
  const others = pool.and(intersection.items.filter((item) => item !== cap));
  const slack = others.plain ? Math.max(0, cap.max - cap.min - farthestFromEnd(others)) : 0;
  return { term: withoutLengthCap(pool, intersection), slack };
}

/** For a plain term: at most how many characters it takes to finish, from wherever a match has got to. */
function farthestFromEnd(term: Term): number {
  if (term.farthest >= 0) return term.farthest;
  let farthest = 0;
  let rest = term;
  for (; rest.kind === TermKind.Cat; rest = rest.items[1]) {
    farthest = Math.max(farthest, farthestFromEnd(rest.items[0]) + rest.items[1].shortest);
  }
  const dueAfterRound =
    rest.kind === TermKind.Repeat ? Math.max(rest.min - 1, 0) * rest.items[0].shortest : 0;
  const withinLast = rest.items.reduce(
    (most, item) => Math.max(most, farthestFromEnd(item) + dueAfterRound),
    rest.shortest,
  );
  return (term.farthest = Math.min(Math.max(farthest, withinLast), UNBOUNDED) | 0);
}
