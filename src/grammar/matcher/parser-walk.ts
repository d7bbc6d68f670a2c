import type { Recogniser } from '../automata/earley/recogniser.ts';
import type { State } from '../automata/earley/frame.ts';
import type { TokenSet } from './token-set.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';

/** The text tokens that a state allows, following all parses together: slow, but never exponential. */
export function walkWithParser(recogniser: Recogniser, trie: TokenTrie, start: State): TokenSet[] {
  const { byte, depth, end, firstToken, tokens } = trie;
  const transitions = new Map<number, State | null>();
  const states = [start];
  const ids: number[] = [];
  for (let node = 1; node < byte.length;) {
    const before = states[depth[node] - 1];
    const key = 256 * before.id + byte[node];
    let state = transitions.get(key);
    if (state === undefined) {
      const items = recogniser.scan(before, byte, node, node + 1);
      transitions.set(key, (state = items.length > 0 ? recogniser.close(items) : null));
    }
    if (state) {
      states[depth[node]] = state;
      for (let i = firstToken[node++]; i < firstToken[node]; i++) ids.push(tokens[i]);
    } else node = end[node];
  }
  return ids.length > 0 ? [ids] : [];
}
