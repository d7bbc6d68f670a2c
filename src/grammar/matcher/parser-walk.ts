import type { State } from '../automata/earley/frame.ts';
import type { IntList } from '../automata/int-list.ts';
import type { Tracker } from '../automata/memory/tracker.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';

/** Adds the text tokens that a state allows, following all parses together: slow, but never exponential. */
export function walkWithParser(tracker: Tracker, trie: TokenTrie, start: State, ids: IntList): void {
  const { byte, depth, end, firstToken, tokens } = trie;
  const transitions = new Map<number, State | null>();
  const states = [start];
  for (let node = 1; node < byte.length;) {
    const before = states[depth[node] - 1];
    const key = 256 * tracker.keep(before) + byte[node];
    let state = transitions.get(key);
    if (state === undefined)
      transitions.set(key, (state = tracker.close(tracker.scan(before, byte, node, node + 1)) ?? null));
    if (state) {
      states[depth[node]] = state;
      ids.append(tokens, firstToken[node], firstToken[++node]);
    } else node = end[node];
  }
}
