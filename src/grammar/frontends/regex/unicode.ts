import {
  charSet,
  intersect,
  invert,
  LAST_CODE_POINT,
  rangesOf,
  unite,
  type CharRange,
  type CharSet,
} from '../../ir/char-set.ts';
import { unitEscape } from './dialect.ts';

// Unicode's tables are read out of the host's RegExp: none is shipped, and the two cannot disagree.

const CHUNK = 0x800;
/** No script with case lies beyond the first two planes. */
const LAST_CASED = 0x1ffff;
const [KELVIN_SIGN, LONG_S] = [0x212a, 0x17f];

/** Bounded by the number of property names. */
const properties = new Map<string, CharSet>();
let casedText: string | undefined;

/** The members of a property, named as between the braces of `\p{…}` in JavaScript, or more loosely in Rust. */
export function propertySet(name: string): CharSet | undefined {
  const [, key, not, value] = /^(?:([^=:!]*)(!?)[=:])?(.*)$/s.exec(name) as RegExpExecArray;
  const keys = key === undefined ? ['', 'Script='] : spellingsOf(key).map((spelling) => `${spelling}=`);
  for (const spelling of spellingsOf(value)) {
    for (const start of keys) {
      const set = exactPropertySet(start + spelling);
      if (set) return not ? invert(set) : set;
    }
  }
  return undefined;
}

/** Rust minds neither case nor spaces, nor a leading "Is". */
function spellingsOf(name: string): string[] {
  const words = name
    .trim()
    .replace(/^is[ _-]?(?=.)/i, '')
    .split(/[ _-]+|(?<=[a-z])(?=[A-Z])/);
  const titled = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase()).join('_');
  return [name, titled, titled.toUpperCase(), titled.toLowerCase()];
}

function exactPropertySet(name: string): CharSet | undefined {
  let set = properties.get(name);
  if (set) return set;
  let runs: RegExp;
  try {
    runs = new RegExp(`\\p{${name}}+`, 'gu');
  } catch {
    return undefined;
  }
  properties.set(name, (set = scan(runs, LAST_CODE_POINT)));
  return set;
}

function scan(runs: RegExp, last: number): CharSet {
  const ranges: CharRange[] = [];
  const codePoints = new Array<number>(CHUNK);
  for (let base = 0; base <= last; base += CHUNK) {
    if (base === 0xd800) continue;
    for (let i = 0; i < CHUNK; i++) codePoints[i] = base + i;
    const width = base > 0xffff ? 2 : 1;
    for (const { 0: run, index } of String.fromCodePoint(...codePoints).matchAll(runs)) {
      ranges.push([base + index / width, base + (index + run.length) / width - 1]);
    }
  }
  return charSet(ranges);
}

/** Everything that matches a member of `set` under the `i` flag, whose rules depend on the `u` flag. */
export function withOtherCases(set: CharSet, unicode: boolean): CharSet {
  if (set.length === 0) return set;
  return unite([set, set[set.length - 1] < 0x80 ? otherAsciiCases(set, unicode) : otherCases(set, unicode)]);
}

function otherAsciiCases(set: CharSet, unicode: boolean): CharSet {
  const upper = unite([
    intersect(set, [0x41, 0x5a]),
    intersect(set, [0x61, 0x7a]).map((bound) => bound - 0x20),
  ]);
  const beside = (letter: number, other: number): CharSet =>
    unicode && intersect(upper, [letter, letter]).length > 0 ? [other, other] : [];
  return unite([upper, upper.map((bound) => bound + 0x20), beside(0x4b, KELVIN_SIGN), beside(0x53, LONG_S)]);
}

function otherCases(set: CharSet, unicode: boolean): CharSet {
  casedText ??= rangesOf(scan(/[\p{Changes_When_Casemapped}\p{Changes_When_Casefolded}]+/gu, LAST_CASED))
    .map(([from, to]) => String.fromCodePoint(...Array.from({ length: to - from + 1 }, (_, i) => from + i)))
    .join('');
  const escape = unicode ? (codePoint: number): string => `\\u{${codePoint.toString(16)}}` : unitEscape;
  const members = rangesOf(charSet(rangesOf(set))).map((range) => range.map(escape).join('-'));
  const found = casedText.match(new RegExp(`[${members.join('')}]`, unicode ? 'giu' : 'gi')) ?? [];
  return charSet(
    found.map((char): CharRange => [char.codePointAt(0) as number, char.codePointAt(0) as number]),
  );
}
