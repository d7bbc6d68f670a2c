import type { Program } from '../../program.ts';
import { attention } from '../attention.ts';
import { decoder } from '../decoder.ts';
import type { ProgramBuilder } from '../program-builder.ts';
import { readRope } from '../rope.ts';

/** Qwen2 and 2.5. Their files have biases for queries, keys and values. */
export function qwen2(model: ProgramBuilder): Program {
  const rope = readRope(model, 'halves');
  return decoder(model, (layer, input) => attention(model, layer, input, { rope }));
}
