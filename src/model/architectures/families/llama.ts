import type { Program } from '../../program.ts';
import { attention } from '../attention.ts';
import { decoder } from '../decoder.ts';
import type { ProgramBuilder } from '../program-builder.ts';
import { readRope } from '../rope.ts';

/** Llama 1 to 3, SmolLM2, Mistral and their many relatives. */
export function llama(model: ProgramBuilder): Program {
  const rope = readRope(model, 'neighbours');
  return decoder(model, (layer, input) => attention(model, layer, input, { rope }));
}
