import { edgesOf } from './derivatives.ts';
import { quotingOf } from './json-string.ts';
import { isInSpan, isSpanStart, spanMeets } from './span-search.ts';
import { TermKind, Trait, type Term } from './term.ts';
import { UNBOUNDED, type TermPool } from './term-pool.ts';

/** Whether a term matches any text at all. Exact masks need this for intersections and complements. */
export function isLive(pool: TermPool, term: Term): boolean {
  return (term.live ??= term.nullable || decide(pool, term));
}

function decide(pool: TermPool, term: Term): boolean {
  switch (term.kind) {
    case TermKind.Cat: {
      let rest = term;
      for (; rest.kind === TermKind.Cat && rest.live === undefined; rest = rest.items[1]) {
        if (!isLive(pool, rest.items[0])) return false;
      }
      return isLive(pool, rest);
    }
    case TermKind.Or:
    case TermKind.Repeat:
    case TermKind.Quoted:
      return term.items.some((item) => isLive(pool, item));
    case TermKind.Not:
      return term.items[0].longest < UNBOUNDED || search(pool, term);
    case TermKind.Escaped: {
      const last = quotingOf(term).escaped.at(-1) as number;
      return edgesOf(pool, term.items[0]).some(({ from, target }) => from <= last && isLive(pool, target));
    }
    case TermKind.And: {
      if (isPlainWithCap(pool, term)) return true;
      const span = term.items.find(isInSpan);
      if (span) {
        const condition = pool.and(withoutLengthCap(pool, term).items.filter((item) => item !== span));
        return spanMeets(pool, span, condition, room(pool, term));
      }
      if (term.items.some(isSpanStart)) return edgesOf(pool, term).some(({ target }) => isLive(pool, target));
      const split = term.items.find(
        ({ kind, items }) => kind === TermKind.Or && items.some((item) => pool.isLengthBound(item)),
      );
      if (!split) return search(pool, term);
      const others = term.items.filter((item) => item !== split);
      return split.items.some((option) => isLive(pool, pool.and([option, ...others])));
    }
    default:
      return search(pool, term);
  }
}

/** `and` has seen to it that the shortest text is within the cap. That length is exact unless it may hold escapes. */
function isPlainWithCap(pool: TermPool, intersection: Term): boolean {
  const { items } = intersection;
  const isExact = ({ plain, traits }: Term): boolean => plain && (traits & Trait.Unquoted) !== 0;
  return items.length === 2 && items.every(isExact) && lengthCapOf(pool, intersection)?.min === 0;
}

interface Visit {
  term: Term;
  length: number;
  parent: Visit | undefined;
}

/**
 * A* for a derivative that is known to be live. Ties go to the deepest visit, so a long minimum
 * length costs one path and not one per state.
 */
function search(pool: TermPool, start: Term): boolean {
  const queues = new Map<number, Visit[]>([
    [start.shortest, [{ term: start, length: 0, parent: undefined }]],
  ]);
  const lengths = new Map<Term, number>();
  const visited: Term[] = [];
  while (queues.size > 0) {
    const estimate = Math.min(...queues.keys());
    const queue = queues.get(estimate) as Visit[];
    for (let visit = queue.pop(); visit; visit = queue.pop()) {
      // Reaching the same place later, with less room under a length cap, can lead nowhere new.
      const place = withoutLengthCap(pool, visit.term);
      const earlier = lengths.get(place);
      if (earlier !== undefined && earlier >= room(pool, visit.term)) continue;
      lengths.set(place, room(pool, visit.term));
      visited.push(visit.term);

      for (const { target } of edgesOf(pool, visit.term)) {
        pool.meter.spend(1);
        if (target.live || target.nullable) {
          for (let on: Visit | undefined = visit; on; on = on.parent) on.term.live = true;
          return true;
        }
        if (target.live === false) continue;
        const next = { term: target, length: visit.length + 1, parent: visit };
        const key = Math.max(estimate, next.length + target.shortest);
        if (queues.get(key)?.push(next) === undefined) queues.set(key, [next]);
      }
    }
    queues.delete(estimate);
  }
  for (const term of visited) term.live = false;
  return false;
}

export function lengthCapOf(pool: TermPool, term: Term): Term | undefined {
  if (term.kind !== TermKind.And) return undefined;
  return term.items.find((item) => pool.isLengthBound(item));
}

function room(pool: TermPool, term: Term): number {
  return lengthCapOf(pool, term)?.max ?? Infinity;
}

export function withoutLengthCap(pool: TermPool, term: Term): Term {
  const cap = lengthCapOf(pool, term);
  if (!cap) return term;
  return pool.and(
    term.items.map((item) => (item === cap ? pool.repeat(pool.anyChar, cap.min, Infinity) : item)),
  );
}
