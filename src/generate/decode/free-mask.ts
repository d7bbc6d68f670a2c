import type { Vocabulary } from '../../grammar/index.ts';
import { withTokens } from '../sampling/mask-bits.ts';

/** Any text, any end token and the tokens of `also`, but no other control token and no padding id. */
export function freeMask(vocabulary: Vocabulary, also: readonly number[] = []): Uint32Array {
  const mask = new Uint32Array(Math.ceil(vocabulary.size / 32));
  for (let id = 0; id < vocabulary.size; id++) {
    const isText = !vocabulary.isControl(id) && vocabulary.bytesOf(id).length > 0;
    if (isText || vocabulary.isEnd(id)) mask[id >> 5] |= 1 << id;
  }
  return withTokens(mask, also);
}
