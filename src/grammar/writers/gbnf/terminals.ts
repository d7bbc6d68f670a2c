import { codePointsOf, invert, rangesOf, type CharRange, type CharSet } from '../../ir/char-set.ts';
import type { TokenReference } from '../../ir/expression.ts';

const NAMED_ESCAPES: Record<string, string> = { '\t': '\\t', '\n': '\\n', '\r': '\\r', '\\': '\\\\' };
const LITERAL_ESCAPES = { ...NAMED_ESCAPES, '"': '\\"' };
const CLASS_ESCAPES = { ...NAMED_ESCAPES, '[': '\\[', ']': '\\]', '^': '\\x5E', '-': '\\x2D' };
const VISIBLE = /[\p{L}\p{N}\p{P}\p{S} ]/u;
const HYPHEN = 0x2d;

function spell(codePoint: number, escapes: Record<string, string>): string {
  const char = String.fromCodePoint(codePoint);
  if (char in escapes) return escapes[char];
  if (VISIBLE.test(char)) return char;
  const [letter, digits] = codePoint <= 0xff ? ['x', 2] : codePoint <= 0xffff ? ['u', 4] : ['U', 8];
  return `\\${letter}${codePoint.toString(16).toUpperCase().padStart(digits, '0')}`;
}

export function printLiteral(text: string): string {
  const chars = codePointsOf(text).map((char) => spell(char, LITERAL_ESCAPES));
  return `"${chars.join('')}"`;
}

export function printChars(set: CharSet): string {
  if (set[0] === set.at(-1)) return printLiteral(String.fromCodePoint(set[0]));
  const excluded = invert(set);
  if (excluded.length === 0) return '.';
  // A negated class that lists more than ASCII makes llama.cpp mask some tokens that end inside a character.
  return excluded[excluded.length - 1] < 0x80 ? `[^${printRanges(excluded)}]` : `[${printRanges(set)}]`;
}

function printRanges(set: CharSet): string {
  // No text holds a surrogate, so a range may run across them.
  const bridged = set.filter(
    (bound, i) =>
      !(i % 2 === 1 ? bound === 0xd7ff && set[i + 1] === 0xe000 : bound === 0xe000 && set[i - 1] === 0xd7ff),
  );
  const isHyphen = ([from, to]: CharRange): boolean => from === HYPHEN && to === HYPHEN;
  const ranges = rangesOf(bridged);
  const spelled = ranges
    .filter((range) => !isHyphen(range))
    .map(([from, to]) => {
      const ends = (from === to ? [from] : [from, to]).map((end) => spell(end, CLASS_ESCAPES));
      return ends.join(to > from + 1 ? '-' : '');
    });
  return spelled.join('') + (ranges.some(isHyphen) ? '-' : '');
}

export function printToken({ token, negated }: TokenReference): string {
  const reference = typeof token === 'string' ? token : `<[${Math.min(token, Number.MAX_SAFE_INTEGER)}]>`;
  return negated ? `!${reference}` : reference;
}
