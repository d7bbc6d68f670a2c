import { ANY_CHAR, isScalar, type CharSet } from '../../ir/char-set.ts';
import type { StateMachine } from '../../ir/expression.ts';
import { listOf, mapList } from '../../ir/list-of.ts';
import { isUnescaped } from '../../ir/quoting.ts';
import {
  afterBackslash,
  BACKSLASH,
  QUOTE,
  quotedEdges,
  quotingOf,
  SHORT_ESCAPES,
  UNICODE_ESCAPE,
} from './json-string.ts';
import { afterListed, listEdges } from './lists.ts';
import { afterMenuChar, menuEdges } from './menus.ts';
import { sortDistinct, sortInPlace } from '../sort.ts';
import { byStart, Edge, TermKind, type Term } from './term.ts';
import type { TermPool } from './term-pool.ts';

const EDGE_BYTES = 56;

const ascending = (a: number, b: number): number => a - b;

/**
 * The derivatives of a regular term by every character, as sorted ranges. A target may be an
 * intersection or complement that matches nothing: see `isLive`.
 */
export function edgesOf(pool: TermPool, term: Term): readonly Edge[] {
  if (term.edges) return term.edges;
  try {
    const edges = derive(pool, term);
    pool.meter.retain(EDGE_BYTES * (edges.length + 1), term.regular);
    return (term.edges = edges);
  } catch (error) {
    throw pool.meter.explain(error);
  }
}

/** The index of the first edge that ends at or after `codePoint`. */
export function seekEdge(edges: readonly Edge[], codePoint: number): number {
  let low = 0;
  let high = edges.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (edges[middle].to < codePoint) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function afterChar(pool: TermPool, term: Term, codePoint: number): Term {
  // A literal is its own automaton, and needs no edges.
  if (term.lead >= 0)
    return term.lead === codePoint ? (term.kind === TermKind.Cat ? term.items[1] : pool.empty) : pool.nothing;
  if (term.kind === TermKind.Menu) return afterMenuChar(pool, term, codePoint);
  if (term.kind === TermKind.List) return afterListed(pool, term, [codePoint], 0, 1);
  // Keys and counted strings pass through most of their states once, which does not repay listing every edge.
  if (term.kind === TermKind.Quoted) return afterQuotedChar(pool, term, codePoint);
  if (term.kind === TermKind.Escaped && codePoint !== UNICODE_ESCAPE) {
    const char = SHORT_ESCAPES.get(codePoint);
    return char === undefined
      ? pool.nothing
      : pool.quoted(afterChar(pool, term.items[0], char), quotingOf(term));
  }
  if (term.kind === TermKind.And && !term.edges && isCounted(pool, term))
    return afterCharOfEach(pool, term.items, codePoint);
  if (term.kind === TermKind.Not && isScalar(codePoint))
    return pool.not(afterChar(pool, term.items[0], codePoint));
  if (term.kind === TermKind.Or && !term.edges && term.items.every(isSpelt))
    return afterSpeltChar(pool, term.items, codePoint);
  if (pool.isLengthBound(term) && isScalar(codePoint))
    return pool.repeat(pool.anyChar, Math.max(term.min - 1, 0), term.max - 1);
  const edges = edgesOf(pool, term);
  const index = seekEdge(edges, codePoint);
  return index < edges.length && edges[index].from <= codePoint ? edges[index].target : pool.nothing;
}

function afterQuotedChar(pool: TermPool, string: Term, codePoint: number): Term {
  const value = string.items[0];
  const quoting = quotingOf(string);
  if (isUnescaped(quoting, codePoint)) return pool.quoted(afterChar(pool, value, codePoint), quoting);
  if (codePoint === BACKSLASH && edgesOf(pool, value).length > 0) return pool.escaped(value, quoting);
  return codePoint === QUOTE && value.nullable ? pool.empty : pool.nothing;
}

function isCounted(pool: TermPool, intersection: Term): boolean {
  return intersection.items.some((item) => pool.isLengthBound(item));
}

function afterCharOfEach(pool: TermPool, conditions: readonly Term[], codePoint: number): Term {
  const rests: Term[] = [];
  for (let i = 0; i < conditions.length; i++) {
    const rest = afterChar(pool, conditions[i], codePoint);
    if (rest === pool.nothing) return rest;
    rests.push(rest);
  }
  return pool.and(rests);
}

function isSpelt({ kind, lead }: Term): boolean {
  return lead >= 0 || kind === TermKind.Empty;
}

function afterSpeltChar(pool: TermPool, options: readonly Term[], codePoint: number): Term {
  const rests: Term[] = [];
  for (const option of options) if (option.lead === codePoint) rests.push(afterChar(pool, option, codePoint));
  pool.meter.spend(options.length >> 4);
  return rests.length > 0 ? pool.or(rests) : pool.nothing;
}

function derive(pool: TermPool, term: Term): readonly Edge[] {
  const { items } = term;
  switch (term.kind) {
    case TermKind.Chars:
      return edgesOfSet(term.payload as CharSet, pool.empty);
    case TermKind.Cat:
      return deriveCat(pool, term);
    case TermKind.Repeat:
      return followedBy(pool, items[0], pool.repeat(items[0], Math.max(term.min - 1, 0), term.max - 1));
    case TermKind.Or: {
      const lists = mapList(items, (item) => edgesOf(pool, item));
      return overlay(pool, lists, (targets) => pool.or(targets));
    }
    case TermKind.And: {
      const lists = mapList(items, (item) => edgesOf(pool, item));
      return overlay(pool, lists, (found) => (found.length < items.length ? pool.nothing : pool.and(found)));
    }
    case TermKind.Not: {
      const lists = [edgesOfSet(ANY_CHAR, pool.nothing), edgesOf(pool, items[0])];
      return overlay(pool, lists, (targets) => pool.not(targets[targets.length - 1]));
    }
    case TermKind.Machine: {
      const machine = term.payload as StateMachine;
      const edges = machine
        .moves(term.min)
        .flatMap(({ set, to }) => edgesOfSet(set, pool.machine(machine, to)));
      return sortInPlace(edges, byStart);
    }
    case TermKind.Quoted:
      return quotedEdges(pool, items[0], edgesOf(pool, items[0]), quotingOf(term));
    case TermKind.Escaped:
      return edgesOf(pool, afterBackslash(pool, edgesOf(pool, items[0]), quotingOf(term)));
    case TermKind.List:
      return listEdges(pool, term);
    case TermKind.Menu:
      return menuEdges(pool, term);
    default:
      return listOf();
  }
}

function edgesOfSet(set: CharSet, target: Term): Edge[] {
  const edges = listOf<Edge>();
  for (let i = 0; i < set.length; i += 2) edges.push(new Edge(set[i], set[i + 1], target));
  return edges;
}

function deriveCat(pool: TermPool, term: Term): readonly Edge[] {
  const lists: (readonly Edge[])[] = [];
  for (let rest = term; ; rest = rest.items[1]) {
    if (rest.kind !== TermKind.Cat) {
      lists.push(edgesOf(pool, rest));
      break;
    }
    lists.push(followedBy(pool, rest.items[0], rest.items[1]));
    if (!rest.items[0].nullable) break;
  }
  return lists.length === 1 ? lists[0] : overlay(pool, lists, (targets) => pool.or(targets));
}

function followedBy(pool: TermPool, head: Term, tail: Term): Edge[] {
  let previous: Term | undefined;
  let target = tail;
  return mapList(edgesOf(pool, head), ({ from, to, target: rest }) => {
    if (rest !== previous) {
      previous = rest;
      // A flat set of alternatives has one spelling, where nested ones would have many.
      const spread = rest.kind === TermKind.Or && !rest.narrow;
      target = spread ? pool.or(mapList(rest.items, (item) => pool.cat(item, tail))) : pool.cat(rest, tail);
    }
    return new Edge(from, to, target);
  });
}

/** Cuts the characters wherever a list changes, and combines the targets that the lists have there. */
function overlay(
  pool: TermPool,
  lists: readonly (readonly Edge[])[],
  combine: (targets: Term[]) => Term,
): Edge[] {
  const bounds: number[] = [];
  for (let i = 0; i < lists.length; i++)
    for (let j = 0; j < lists[i].length; j++) bounds.push(lists[i][j].from, lists[i][j].to + 1);
  pool.meter.spend(bounds.length >> 1);
  const cuts = sortDistinct(bounds, ascending);
  const buckets = mapList(cuts, () => listOf<Term>());
  for (let i = 0; i < lists.length; i++) {
    for (let j = 0, cut = 0; j < lists[i].length; j++) {
      const { from, to, target } = lists[i][j];
      while (cuts[cut] < from) cut++;
      for (; cuts[cut] <= to; cut++) buckets[cut].push(target);
    }
    pool.meter.spend(cuts.length >> 4);
  }

  const edges = listOf<Edge>();
  for (let i = 0; i < buckets.length; i++) {
    const target = buckets[i].length > 0 ? combine(buckets[i]) : pool.nothing;
    if (target === pool.nothing) continue;
    const last = edges.at(-1);
    const from = last?.target === target && last.to + 1 === cuts[i] ? (edges.pop() as Edge).from : cuts[i];
    edges.push(new Edge(from, cuts[i + 1] - 1, target));
  }
  return edges;
}
