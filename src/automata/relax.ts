import { lengthCapOf, withoutLengthCap } from './liveness.ts';
import { Kind, type Term } from './term.ts';
import { UNBOUNDED, type TermPool } from './term-pool.ts';

/** A more common term that matches all that a term does. */
export interface Relaxed {
  readonly term: Term;
  /** On text of up to this many characters, the two are sure to be live and nullable alike. */
  readonly slack: number;
}

/** Below this, a count is as likely to recur from grammar to grammar as no count. */
const LEAST_RELAXED_COUNT = 5;
/** Counters past this many items of a sequence are left as they are. */
const FARTHEST_RELAXED = 8;

/** Drops upper bounds or, if there are none, the conditions that rule out only a few short texts. */
export function relax(pool: TermPool, term: Term): Relaxed {
  if (term.relaxed) return term.relaxed;
  let relaxed = dropUpperBounds(pool, term);
  if (relaxed.term === term && term.kind === Kind.Quoted && term.items[0].kind === Kind.And) {
    const kept = term.items[0].items.filter((item) => !pool.isLengthBound(item) && !isCofinite(item));
    relaxed = { term: pool.quoted(pool.and(kept)), slack: 0 };
  }
  return (term.relaxed = relaxed);
}

/** Whether a term matches all but a few texts. */
export function isCofinite({ kind, items }: Term): boolean {
  return kind === Kind.Not && items[0].longest < UNBOUNDED;
}

function dropUpperBounds(pool: TermPool, term: Term): Relaxed {
  const unchanged = { term, slack: Infinity };
  const map = (items: readonly Term[], rebuild: (items: Term[]) => Term): Relaxed => {
    const inner = items.map((item) => dropUpperBounds(pool, item));
    const slack = inner.reduce((least, item) => Math.min(least, item.slack), Infinity);
    return slack === Infinity ? unchanged : { term: rebuild(inner.map((item) => item.term)), slack };
  };
  if (term.narrow) return unchanged;
  pool.meter.spend(1);
  switch (term.kind) {
    case Kind.Repeat: {
      const { min, max, items } = term;
      if (max === Infinity || max < LEAST_RELAXED_COUNT || max === min) return unchanged;
      return { term: pool.repeat(items[0], min, Infinity), slack: max * Math.max(items[0].shortest, 1) };
    }
    case Kind.Cat: {
      // Only the first counter goes, so that a near bound further on does not spoil a far one's slack.
      const before: Term[] = [];
      let rest = term;
      for (; rest.kind === Kind.Cat && before.length < FARTHEST_RELAXED; rest = rest.items[1]) {
        const [head, tail] = rest.items;
        const relaxed = map([head], ([item]) => pool.sequence([...before, item, tail]));
        if (relaxed !== unchanged) return relaxed;
        before.push(head);
      }
      return rest.kind === Kind.Cat ? unchanged : map([rest], ([item]) => pool.sequence([...before, item]));
    }
    case Kind.Or:
      return map(term.items, (items) => pool.or(items));
    case Kind.Quoted:
      return map(term.items, ([value]) => pool.quoted(value));
    case Kind.And: {
      const bound = lengthCapOf(pool, term);
      if (!bound || bound.max === Infinity) return unchanged;
      const rest = pool.and(term.items.filter((item) => item !== bound));
      const slack = rest.plain ? Math.max(0, bound.max - bound.min - farthestFromEnd(rest)) : 0;
      return { term: withoutLengthCap(pool, term), slack };
    }
    default:
      return unchanged;
  }
}

/** For a plain term: at most how many characters it takes to finish, from wherever a match has got to. */
function farthestFromEnd(term: Term): number {
  if (term.farthest >= 0) return term.farthest;
  let farthest = 0;
  let rest = term;
  for (; rest.kind === Kind.Cat; rest = rest.items[1]) {
    farthest = Math.max(farthest, farthestFromEnd(rest.items[0]) + rest.items[1].shortest);
  }
  const repeats = rest.kind === Kind.Repeat ? Math.max(rest.min - 1, 0) * rest.items[0].shortest : 0;
  const last = rest.items.reduce(
    (most, item) => Math.max(most, farthestFromEnd(item) + repeats),
    rest.shortest,
  );
  return (term.farthest = Math.min(Math.max(farthest, last), UNBOUNDED));
}
