/** Few tokens as a list of ids, or many as mask words. */
export type TokenSet = readonly number[] | Uint32Array;

export function isDense(set: TokenSet): set is Uint32Array {
  return !Array.isArray(set);
}

/** Writes the union of `sets` into `mask`. Dense sets come first, so that the first is one copy. */
export function paint(mask: Uint32Array, sets: readonly TokenSet[]): void {
  let index = 0;
  if (isDense(sets[0])) mask.set(sets[index++]);
  else mask.fill(0);
  for (; index < sets.length; index++) {
    const set = sets[index];
    if (isDense(set)) for (let word = 0; word < set.length; word++) mask[word] |= set[word];
    else for (let i = 0; i < set.length; i++) mask[set[i] >> 5] |= 1 << set[i];
  }
}

export function bytesHeldBy(set: TokenSet): number {
  return isDense(set) ? set.byteLength + 200 : 8 * set.length + 32;
}
