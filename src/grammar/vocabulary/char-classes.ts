import type { Edge, Term } from '../automata/terms/term.ts';
import { codePointsOf, invert, rangesOf } from '../ir/char-set.ts';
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
export const QUOTE_CLASS = ASCII_CLASS[0x22];
export const BLANK_CLASSES = codePointsOf(' \t\n\r').reduce(
  (classes, char) => classes | ASCII_CLASS[char],
  0,
);
const BEYOND_ASCII = 1 << CLASSES.length;
/** `\S` and `.` take all the rest of Unicode, so these few are a class of their own. */
const WIDE_SPACE = BEYOND_ASCII << 1;
const WIDE_SPACES = new Set(
  codePointsOf(
    '\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff',
  ),
);
/** No state loops on it. */
const NOT_UTF8 = WIDE_SPACE << 1;

/** Beyond ASCII, a byte alone does not tell whether it is part of a space. */
export function classOfByte(byte: number): number {
  return byte < 128 ? ASCII_CLASS[byte] : BEYOND_ASCII | WIDE_SPACE;
}

function classesBeyondAscii(from: number, to: number): number {
  const spaces = [...WIDE_SPACES].filter((char) => char >= from && char <= to).length;
  return (spaces > 0 ? WIDE_SPACE : 0) | (spaces <= to - from ? BEYOND_ASCII : 0);
}

/** For each node of a pre-order trie: its own byte's class. */
export function classesOfNodes(byte: Uint8Array, depth: Uint16Array, longestToken: number): Int32Array {
  const classes = new Int32Array(byte.length);
  const utf8 = new Int32Array(longestToken + 1).fill(BETWEEN_CHARACTERS);
  const chars = new Int32Array(longestToken + 1);
  for (let node = 1; node < byte.length; node++) {
    const before = utf8[depth[node] - 1];
    const after = (utf8[depth[node]] = before === INVALID ? INVALID : utf8AfterByte(before, byte[node]));
    if (after === INVALID) classes[node] = NOT_UTF8;
    else if (byte[node] < 128) classes[node] = ASCII_CLASS[byte[node]];
    else {
      const isLead = before === BETWEEN_CHARACTERS;
      const payload = byte[node] & (isLead ? 0xff >> (Math.clz32(~byte[node] << 24) + 1) : 0x3f);
      const char = (chars[depth[node]] = isLead ? payload : (chars[depth[node] - 1] << 6) | payload);
      const isSpace = after === BETWEEN_CHARACTERS && WIDE_SPACES.has(char);
      classes[node] = isSpace ? WIDE_SPACE : BEYOND_ASCII;
    }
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
    if (to > 127) leaving |= classesBeyondAscii(Math.max(from, 128), to);
  }
  return ~leaving;
}
