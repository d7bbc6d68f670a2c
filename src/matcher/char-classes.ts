import type { Edge, Term } from '../automata/term.ts';
import { invert, rangesOf } from '../ir/char-set.ts';
import { BETWEEN_CHARACTERS, INVALID, utf8AfterByte } from './utf8.ts';

// Characters fall into a few classes, one bit each, chosen so that common patterns take a class whole.
// A subtree whose classes all keep an automaton in its state needs no walk.

const CLASSES = [
  /[a-f]/,
  /[g-z]/,
  /[A-F]/,
  /[G-Z]/,
  /\d/,
  /\n/,
  /\r/,
  /\t/,
  ...' _-./:,\'"\\@*='.split('').map((char) => new RegExp(`[\\${char}]`)),
  /[()]/,
  /[!$&+;~]/,
  /[#%?]/,
  /[<>]/,
  /[ -~]/,
  /[^]/,
];
const ASCII_CLASS = Int32Array.from(
  { length: 128 },
  (_, byte) => 1 << CLASSES.findIndex((members) => members.test(String.fromCharCode(byte))),
);
const BEYOND_ASCII = 1 << CLASSES.length;
/** No state loops on it. */
const NOT_UTF8 = BEYOND_ASCII << 1;

/** For each node of a pre-order trie: its own byte's class. */
export function classesOfNodes(byte: Uint8Array, depth: Uint16Array, longestToken: number): Int32Array {
  const classes = new Int32Array(byte.length);
  const utf8 = new Int32Array(longestToken + 1).fill(BETWEEN_CHARACTERS);
  for (let node = 1; node < byte.length; node++) {
    const before = utf8[depth[node] - 1];
    const after = (utf8[depth[node]] = before === INVALID ? INVALID : utf8AfterByte(before, byte[node]));
    classes[node] = after === INVALID ? NOT_UTF8 : byte[node] < 128 ? ASCII_CLASS[byte[node]] : BEYOND_ASCII;
  }
  return classes;
}

/** The classes whose every character leads from `term` back to it. */
export function loopingClasses(term: Term, edges: readonly Edge[]): number {
  const loops = edges.filter(({ target }) => target === term);
  if (loops.length === 0) return 0;
  let leaving = NOT_UTF8;
  for (const [from, to] of rangesOf(invert(loops.flatMap(({ from, to }) => [from, to])))) {
    for (let char = from; char <= Math.min(to, 127); char++) leaving |= ASCII_CLASS[char];
    if (to > 127) leaving |= BEYOND_ASCII;
  }
  return ~leaving;
}
