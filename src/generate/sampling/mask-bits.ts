export function withTokens(mask: Uint32Array, tokens: readonly number[]): Uint32Array {
  const wider = mask.slice();
  for (const id of tokens) wider[id >> 5] |= 1 << id;
  return wider;
}

export function fullMask(tokenCount: number): Uint32Array {
  const mask = new Uint32Array((tokenCount + 31) >> 5).fill(-1);
  mask[mask.length - 1] >>>= -tokenCount & 31;
  return mask;
}

export function forbid(mask: Uint32Array, token: number): void {
  mask[token >> 5] &= ~(1 << token);
}

export function allows(mask: Uint32Array, token: number): boolean {
  return (mask[token >> 5] & (1 << token)) !== 0;
}

export function countAllowed(mask: Uint32Array): number {
  let count = 0;
  for (let bits of mask) for (; bits !== 0; bits &= bits - 1) count++;
  return count;
}
