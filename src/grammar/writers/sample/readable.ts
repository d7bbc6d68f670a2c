import { anyOf } from '../../ir/build.ts';
import { ANY_CHAR, charCount, intersect, rangesOf, type CharSet } from '../../ir/char-set.ts';
import type { Chars } from '../../ir/expression.ts';
import type { Dice } from './dice.ts';

const setOf = (ranges: string): CharSet => (anyOf(ranges) as Chars).set;

const DIGITS = setOf('0-9');
const BLANKS = setOf(' \t\r\n');

/** The weight of each character. A set draws from the first row that it has a member in. */
const PREFERENCES: [set: CharSet, weight: number][][] = [
  [
    [setOf('a-z'), 8],
    [setOf('A-Z'), 1],
    [DIGITS, 2],
  ],
  [[setOf(' !#-[]-~'), 1]],
  [[setOf('"\\\n'), 1]],
  [[setOf('\u00a1-\u024f'), 1]],
  [[setOf('\u0370-\ud7a3\u{1f300}-\u{1f64f}'), 1]],
  [[ANY_CHAR, 1]],
];

export interface Palette {
  /** 0 if the set has a letter or digit, 1 for plain punctuation, and more for stranger characters. */
  oddness: number;
  ranges: { from: number; to: number; weight: number }[];
}

/** The most readable members of a set that is not empty. */
export function paletteOf(set: CharSet): Palette {
  for (const [oddness, row] of PREFERENCES.entries()) {
    const ranges = row.flatMap(([preferred, weight]) =>
      rangesOf(intersect(set, preferred)).map(([from, to]) => ({
        from,
        to,
        weight: weight * (to - from + 1),
      })),
    );
    if (ranges.length > 0) return { oddness, ranges };
  }
  throw new RangeError('An empty set has no character to draw.');
}

export function drawChar({ ranges }: Palette, dice: Dice): string {
  const { from, to } = dice.pick(ranges, ({ weight }) => weight);
  return String.fromCodePoint(dice.between(from, to));
}

/** How many characters to add to a run from `set`, beyond those that it must have. */
export function drawRunLength(set: CharSet, dice: Dice): number {
  const isWithin = (whole: CharSet): boolean => charCount(intersect(set, whole)) === charCount(set);
  if (isWithin(BLANKS)) return Number(dice.chance(0.04));
  return isWithin(DIGITS) || charCount(set) < 10 ? dice.between(0, 2) : dice.between(2, 7);
}
