/**
 * Unicode scalar values as sorted, disjoint, inclusive ranges: `[from, to, from, to, …]`. A bound is never `Infinity`,
 * since V8 would then store every set that meets this one as floats.
 */
export type CharSet = readonly number[];

export type CharRange = readonly [from: number, to: number];

export const LAST_CODE_POINT = 0x10ffff;

/** Surrogates are left out, since UTF-8 cannot spell them. */
export const ANY_CHAR: CharSet = [0, 0xd7ff, 0xe000, LAST_CODE_POINT];

export function isScalar(codePoint: number): boolean {
  return codePoint < 0xd800 || (codePoint > 0xdfff && codePoint <= LAST_CODE_POINT);
}

/** Ranges may overlap, come in any order, or be reversed and so empty. */
export function charSet(ranges: readonly CharRange[]): CharSet {
  return intersect(merge(ranges), ANY_CHAR);
}

function merge(ranges: readonly CharRange[]): CharSet {
  const merged: number[] = [];
  for (const [from, to] of ranges.toSorted((a, b) => a[0] - b[0])) {
    if (from > to) continue;
    const last = merged.length - 1;
    if (last > 0 && from <= merged[last] + 1) merged[last] = Math.max(merged[last], to);
    else merged.push(from, to);
  }
  return merged;
}

export function rangesOf(set: CharSet): CharRange[] {
  const ranges: CharRange[] = [];
  for (let i = 0; i < set.length; i += 2) ranges.push([set[i], set[i + 1]]);
  return ranges;
}

export function unite(sets: readonly CharSet[]): CharSet {
  return merge(sets.flatMap(rangesOf));
}

export function intersect(a: CharSet, b: CharSet): CharSet {
  const common: number[] = [];
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const from = Math.max(a[i], b[j]);
    const to = Math.min(a[i + 1], b[j + 1]);
    if (from <= to) common.push(from, to);
    if (a[i + 1] < b[j + 1]) i += 2;
    else j += 2;
  }
  return common;
}

export function invert(set: CharSet): CharSet {
  const gaps: CharRange[] = [];
  for (let i = 0; i <= set.length; i += 2) {
    gaps.push([i === 0 ? 0 : set[i - 1] + 1, i === set.length ? LAST_CODE_POINT : set[i] - 1]);
  }
  return charSet(gaps);
}

export function charCount(set: CharSet): number {
  let count = 0;
  for (let i = 0; i < set.length; i += 2) count += set[i + 1] - set[i] + 1;
  return count;
}

export function codePointsOf(text: string): number[] {
  return Array.from(text, (char) => char.codePointAt(0) as number);
}
