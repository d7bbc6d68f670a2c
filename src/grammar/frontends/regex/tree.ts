import { LAST_CODE_POINT, type CharSet } from '../../ir/char-set.ts';
import type { Span } from '../../ir/expression.ts';

// A regex with its flags applied and its groups, laziness and shorthands gone.
// Its symbols are code points under the `u` flag, and UTF-16 units otherwise.

export const Holds = { Anchor: 1, Lookahead: 2, Lookbehind: 4 } as const;

interface Summary {
  /** Which of `Holds` are in it; 0 when it has no assertion. */
  readonly holds: number;
  readonly depth: number;
}

export type Tree = Summary &
  (
    | { readonly kind: 'symbol'; readonly set: CharSet; readonly span?: Span }
    | { readonly kind: 'sequence' | 'choice'; readonly items: readonly Tree[] }
    | { readonly kind: 'repeat'; readonly item: Tree; readonly min: number; readonly max: number }
    | { readonly kind: 'start' | 'end' }
    | { readonly kind: 'lookahead' | 'lookbehind'; readonly item: Tree; readonly negated: boolean }
  );

export const TEXT_START: Tree = { kind: 'start', holds: Holds.Anchor, depth: 0 };
export const TEXT_END: Tree = { kind: 'end', holds: Holds.Anchor, depth: 0 };
export const ANY_SYMBOL = symbol([0, LAST_CODE_POINT]);

export function symbol(set: CharSet, span?: Span): Tree {
  return { kind: 'symbol', set, span, holds: 0, depth: 0 };
}

export function list(kind: 'sequence' | 'choice', members: readonly Tree[]): Tree {
  if (members.length === 1) return members[0];
  const items: Tree[] = [];
  let [holds, depth] = [0, 0];
  for (const member of members) {
    if (member.kind === kind) for (const item of member.items) items.push(item);
    else items.push(member);
    holds |= member.holds;
    depth = Math.max(depth, member.depth);
  }
  return { kind, items, holds, depth: depth + 1 };
}

export function repeated(item: Tree, min: number, max: number): Tree {
  return { kind: 'repeat', item, min, max, holds: item.holds, depth: item.depth + 1 };
}

export function look(kind: 'lookahead' | 'lookbehind', item: Tree, negated: boolean): Tree {
  const holds = item.holds | (kind === 'lookahead' ? Holds.Lookahead : Holds.Lookbehind);
  return { kind, item, negated, holds, depth: item.depth + 1 };
}

export function nodesIn(tree: Tree): Tree[] {
  const nodes = [tree];
  for (const node of nodes) {
    if ('item' in node) nodes.push(node.item);
    else if ('items' in node) for (const item of node.items) nodes.push(item);
  }
  return nodes;
}
