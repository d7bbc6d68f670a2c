import type { Vocabulary } from '../grammar/index.ts';

/** Any text, any end token and the tokens of `also`, but no other control token and no padding id. */
export function freeMask(vocabulary: Vocabulary, also: readonly number[] = []): Uint32Array {
  const mask = new Uint32Array(Math.ceil(vocabulary.size / 32));
  for (let id = 0; id < vocabulary.size; id++) {
    const isText = !vocabulary.isControl(id) && vocabulary.bytesOf(id).length > 0;
    if (isText || vocabulary.isEnd(id)) mask[id >> 5] |= 1 << id;
  }
  return withTokens(mask, also);
}

export function withTokens(mask: Uint32Array, tokens: readonly number[]): Uint32Array {
  const wider = mask.slice();
  for (const id of tokens) wider[id >> 5] |= 1 << id;
  return wider;
}

export function allows(mask: Uint32Array, token: number): boolean {
  return (mask[token >> 5] & (1 << token)) !== 0;
}

export function countAllowed(mask: Uint32Array): number {
  let count = 0;
  for (let bits of mask) for (; bits !== 0; bits &= bits - 1) count++;
  return count;
}
