import type { Program } from '../../program.ts';
import { attention } from '../attention.ts';
import { decoder } from '../decoder.ts';
import type { ProgramBuilder } from '../program-builder.ts';
import { readRope } from '../rope.ts';

/** Qwen3 normalises each head of its queries and keys. */
export function qwen3(model: ProgramBuilder): Program {
  const rope = readRope(model, 'halves');
  return decoder(model, (layer, input) => attention(model, layer, input, { rope, hasNorms: true }));
}
