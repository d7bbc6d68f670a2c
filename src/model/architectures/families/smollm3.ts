import type { Program } from '../../program.ts';
import { attention } from '../attention.ts';
import { decoder } from '../decoder.ts';
import type { ProgramBuilder } from '../program-builder.ts';
import { readRope } from '../rope.ts';

/** SmolLM3 is a llama in which every fourth layer has no rope. */
export function smollm3(model: ProgramBuilder): Program {
  const rope = readRope(model, 'neighbours');
  return decoder(model, (layer, input) => attention(model, layer, input, (layer + 1) % 4 ? { rope } : {}));
}
