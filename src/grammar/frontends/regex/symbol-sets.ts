import { intersect, invert, unite, type CharSet } from '../../ir/char-set.ts';

export const DIGITS: CharSet = [0x30, 0x39];
export const WORD: CharSet = [0x30, 0x39, 0x41, 0x5a, 0x5f, 0x5f, 0x61, 0x7a];
export const LINE_BREAKS: CharSet = [0x0a, 0x0a, 0x0d, 0x0d, 0x2028, 0x2029];
export const SPACES: CharSet = unite([
  [0x09, 0x0d, 0x2000, 0x200a, 0x2028, 0x2029],
  ...[0x20, 0xa0, 0x1680, 0x202f, 0x205f, 0x3000, 0xfeff].map((space) => [space, space]),
]);

const HIGH_SURROGATES: CharSet = [0xd800, 0xdbff];
const LOW_SURROGATES: CharSet = [0xdc00, 0xdfff];
const SURROGATES: CharSet = [0xd800, 0xdfff];

/** The other code points, or without the `u` flag the other UTF-16 units. */
export function otherSymbols(set: CharSet, unicode: boolean): CharSet {
  if (unicode) return invert(set);
  const gaps: number[] = [];
  for (let i = 0; i <= set.length; i += 2) {
    const [from, to] = [i === 0 ? 0 : set[i - 1] + 1, i === set.length ? 0xffff : set[i] - 1];
    if (from <= to) gaps.push(from, to);
  }
  return gaps;
}

export function hasSurrogate(set: CharSet): boolean {
  return set[set.length - 1] >= 0xd800 && intersect(set, SURROGATES).length > 0;
}

/** The characters above U+FFFF whose two halves are in the two sets. */
export function pairsOf(first: CharSet, second: CharSet): CharSet {
  const [highs, lows] = [intersect(first, HIGH_SURROGATES), intersect(second, LOW_SURROGATES)];
  const pairs: number[] = [];
  for (let i = 0; i < highs.length && lows.length > 0; i += 2) {
    for (let high = highs[i]; high <= highs[i + 1]; high++) {
      for (const low of lows) pairs.push(0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00));
    }
  }
  return unite([pairs]);
}
