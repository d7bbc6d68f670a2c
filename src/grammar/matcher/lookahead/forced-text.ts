import type { State } from '../../automata/earley/frame.ts';
import type { TokenTest } from '../../automata/terms/term.ts';
import { NO_NODE, nodeAt } from '../../vocabulary/token-trie.ts';
import { isContinuation } from '../../vocabulary/utf8.ts';
import type { ByteSteps } from './byte-steps.ts';
import type { TrieIndex } from './trie-index.ts';

/** Longer text is forced in several rounds. */
const LONGEST_FORCED_BYTES = 1024;

/** Text that every sentence has next. It stops at the end of a character. */
export interface ForcedText {
  readonly bytes: Uint8Array;
  /** The first offset at which an allowed token could start and run past the end; with none, the length. */
  readonly settledBytes: number;
}

export function forcedText(steps: ByteSteps, index: TrieIndex, start: State): ForcedText {
  const found: number[] = [];
  const states = [start];
  for (let state = start; !state.ends && state.tokens.length === 0 && found.length < LONGEST_FORCED_BYTES;) {
    const byte = onlyByte(steps, state);
    if (byte === undefined) break;
    found.push(byte);
    states.push((state = steps.after(state, byte) as State));
  }
  while (found.length > 0 && isContinuation(steps.candidates(states[found.length])[0])) found.pop();

  const bytes = Uint8Array.from(found);
  let settledBytes = Math.max(bytes.length - index.trie.longestToken, 0);
  for (; settledBytes < bytes.length; settledBytes++) {
    const node = nodeAt(index.trie, bytes.subarray(settledBytes));
    if (node !== NO_NODE && allowsTokenBelow(steps, index, node, states[bytes.length])) break;
  }
  return { bytes, settledBytes };
}

/** The token that a token reference leaves no alternative to. */
export function forcedReference({ ends, parts, tokens }: State): number | undefined {
  if (ends || parts.length > 0 || tokens.length === 0) return undefined;
  const tests = tokens.map(({ rest }) => rest.payload as TokenTest);
  return tests.every(({ id, negated }) => !negated && id === tests[0].id) ? tests[0].id : undefined;
}

function onlyByte(steps: ByteSteps, state: State): number | undefined {
  let only: number | undefined;
  for (const byte of steps.candidates(state)) {
    if (!steps.after(state, byte)) continue;
    if (only !== undefined) return undefined;
    only = byte;
  }
  return only;
}

function allowsTokenBelow(steps: ByteSteps, { trie }: TrieIndex, root: number, start: State): boolean {
  const { byte, depth, end, firstToken } = trie;
  const states = [start];
  for (let node = root + 1; node < end[root];) {
    const level = depth[node] - depth[root];
    const state = steps.after(states[level - 1], byte[node]);
    if (!state) node = end[node];
    else if (firstToken[node] < firstToken[++node]) return true;
    else states[level] = state;
  }
  return false;
}
