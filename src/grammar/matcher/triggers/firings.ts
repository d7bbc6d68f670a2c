import type { TokenTable } from '../../vocabulary/token-table.ts';
import { originOf, type SearchMove, type Origin, type Search, type SearchState } from './search.ts';

/** Visits each text token, and each of `controls`, that would fire a text trigger, with where the grammar would start. */
export function forEachFiring(
  search: Search,
  start: SearchState,
  table: TokenTable,
  controls: Iterable<number>,
  visit: (token: number, origin: Origin) => void,
): void {
  const { byte, depth, end, height, firstToken, tokens } = table.trie;
  const path: SearchMove[] = [];
  for (let node = 1; node < byte.length;) {
    const level = depth[node];
    const before = level === 1 ? start : path[level - 2].to;
    // Most subtrees are too shallow to hold the rest of any trigger.
    if (before.distance > height[node] + 1) {
      node = end[node];
      continue;
    }
    const { firingSlot } = (path[level - 1] = search.move(before, byte[node])).to;
    if (firingSlot !== undefined) {
      for (let i = firstToken[node]; i < firstToken[node + 1]; i++)
        visit(tokens[i], originOf(firingSlot, path, level));
    }
    node++;
  }
  for (const token of controls) {
    const moves = search.read(start, table.bytesOf(token));
    const { firingSlot } = moves[moves.length - 1].to;
    if (firingSlot !== undefined) visit(token, originOf(firingSlot, moves));
  }
}
