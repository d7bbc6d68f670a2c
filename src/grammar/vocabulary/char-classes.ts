import type { Edge } from '../automata/terms/term.ts';
import { codePointsOf, LAST_CODE_POINT } from '../ir/char-set.ts';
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

const [FIRST_SURROGATE, LAST_SURROGATE] = [0xd800, 0xdfff];

/** Beyond ASCII, a byte alone does not tell whether it is part of a space. */
export function classOfByte(byte: number): number {
  return byte < 128 ? ASCII_CLASS[byte] : BEYOND_ASCII | WIDE_SPACE;
}

function classesBeyondAscii(from: number, to: number): number {
  if (from > to || (from >= FIRST_SURROGATE && to <= LAST_SURROGATE)) return 0;
  let spaces = 0;
  for (const char of WIDE_SPACES) if (char >= from && char <= to) spaces++;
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

/** The classes that have a character from `from` to `to`. */
function classesBetween(from: number, to: number): number {
  let classes = to > 127 ? classesBeyondAscii(Math.max(from, 128), to) : 0;
  for (let char = from; char <= Math.min(to, 127); char++) classes |= ASCII_CLASS[char];
  return classes;
}

/** The classes whose every character is on one of the sorted edges. */
export function classesWithin(edges: readonly Edge[]): number {
  let outside = NOT_UTF8;
  let from = 0;
  for (let i = 0; i < edges.length; from = edges[i++].to + 1)
    outside |= classesBetween(from, edges[i].from - 1);
  return ~(outside | classesBetween(from, LAST_CODE_POINT));
}
