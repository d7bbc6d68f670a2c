import { classesOfNodes } from './char-classes.ts';

/**
 * The text tokens as a trie in pre-order. Node 0 is the root; the first child of node `n` is `n + 1`,
 * and the next sibling of a child `c` is `end[c]`, so a refused byte skips its subtree in one step.
 * The tokens that end at `n` are `tokens[firstToken[n]]` up to `tokens[firstToken[n + 1]]`.
 */
export interface TokenTrie {
  readonly byte: Uint8Array;
  readonly depth: Uint16Array;
  readonly end: Int32Array;
  /** How many bytes the longest token below a node has after it. */
  readonly height: Uint16Array;
  /** The classes of the characters below a node. */
  readonly classes: Int32Array;
  readonly firstToken: Int32Array;
  /** Ids in the order of their bytes. */
  readonly tokens: Int32Array;
  readonly longestToken: number;
}

/** Token `id` is `bytes[offsets[id]]` up to `bytes[offsets[id + 1]]`. */
export interface PackedTokens {
  readonly bytes: Uint8Array;
  readonly offsets: Int32Array;
}

export const ROOT = 0;
export const NO_NODE = -1;

/** `NO_NODE` if there is none for that byte. */
export function childOf({ byte, end }: TokenTrie, parent: number, wanted: number): number {
  let node = parent + 1;
  while (node < end[parent] && byte[node] !== wanted) node = end[node];
  return node < end[parent] ? node : NO_NODE;
}

/** The node that `bytes` lead to from the root, or `NO_NODE`. */
export function nodeAt(trie: TokenTrie, bytes: Iterable<number>): number {
  let node = ROOT;
  for (const wanted of bytes) if ((node = childOf(trie, node, wanted)) === NO_NODE) break;
  return node;
}

const LARGEST_INSERTION_SORT = 12;

function sharedLength({ bytes, offsets }: PackedTokens, a: number, b: number, known: number): number {
  const [startA, startB] = [offsets[a], offsets[b]];
  const most = Math.min(offsets[a + 1] - startA, offsets[b + 1] - startB);
  let length = known;
  while (length < most && bytes[startA + length] === bytes[startB + length]) length++;
  return length;
}

/** Radix sort, first byte first. */
function sortByBytes(packed: PackedTokens, ids: Int32Array): void {
  const { bytes, offsets } = packed;
  const keyAt = (id: number, depth: number): number =>
    offsets[id] + depth < offsets[id + 1] ? bytes[offsets[id] + depth] + 1 : 0;
  const scratch = new Int32Array(ids.length);
  const starts = new Int32Array(258);
  const ranges = [[0, ids.length, 0]];
  for (let range = ranges.pop(); range; range = ranges.pop()) {
    const [from, to, depth] = range;
    if (to - from <= LARGEST_INSERTION_SORT) {
      for (let i = from + 1; i < to; i++) {
        const id = ids[i];
        let place = i;
        for (; place > from; place--) {
          const shared = sharedLength(packed, ids[place - 1], id, depth);
          if (keyAt(ids[place - 1], shared) <= keyAt(id, shared)) break;
          ids[place] = ids[place - 1];
        }
        ids[place] = id;
      }
      continue;
    }
    starts.fill(0);
    for (let i = from; i < to; i++) starts[keyAt((scratch[i] = ids[i]), depth) + 1]++;
    starts[0] = from;
    for (let key = 0; key <= 256; key++) {
      const count = starts[key + 1];
      if (key > 0 && count > 1) ranges.push([starts[key], starts[key] + count, depth + 1]);
      starts[key + 1] += starts[key];
    }
    for (let i = from; i < to; i++) ids[starts[keyAt(scratch[i], depth)]++] = scratch[i];
  }
}

/** Sorts `tokens` in place and keeps it. None of them is empty. */
export function buildTrie(packed: PackedTokens, tokens: Int32Array): TokenTrie {
  const { bytes, offsets } = packed;
  sortByBytes(packed, tokens);
  const shared = tokens.map((id, i) => (i === 0 ? 0 : sharedLength(packed, tokens[i - 1], id, 0)));
  let [nodeCount, longestToken] = [1, 0];
  tokens.forEach((id, i) => {
    nodeCount += offsets[id + 1] - offsets[id] - shared[i];
    longestToken = Math.max(longestToken, offsets[id + 1] - offsets[id]);
  });

  const byte = new Uint8Array(nodeCount);
  const depth = new Uint16Array(nodeCount);
  const end = new Int32Array(nodeCount).fill(nodeCount);
  const firstToken = new Int32Array(nodeCount + 1);
  const path = new Int32Array(longestToken + 1);
  let [node, level] = [1, 0];
  for (let i = 0; i < tokens.length; i++) {
    while (level > shared[i]) end[path[level--]] = node;
    for (let at = offsets[tokens[i]] + level; at < offsets[tokens[i] + 1]; at++) {
      byte[node] = bytes[at];
      depth[node] = ++level;
      firstToken[node] = i;
      path[level] = node++;
    }
  }
  firstToken[nodeCount] = tokens.length;
  return { byte, depth, end, firstToken, tokens, longestToken, ...summarise(byte, depth, end, longestToken) };
}

function summarise(
  byte: Uint8Array,
  depth: Uint16Array,
  end: Int32Array,
  longestToken: number,
): Pick<TokenTrie, 'height' | 'classes'> {
  const own = classesOfNodes(byte, depth, longestToken);
  const height = new Uint16Array(byte.length);
  const classes = new Int32Array(byte.length);
  for (let parent = byte.length - 1; parent >= 0; parent--) {
    for (let child = parent + 1; child < end[parent]; child = end[child]) {
      height[parent] = Math.max(height[parent], height[child] + 1);
      classes[parent] |= own[child] | classes[child];
    }
  }
  return { height, classes };
}
