import type { Program } from '../../program.ts';
import { attention, windowOf } from '../attention.ts';
import { decoder } from '../decoder.ts';
import type { ProgramBuilder } from '../program-builder.ts';
import { readRope } from '../rope.ts';

/** Phi-3, 3.5 and 4, whose matrices are fused. A stated window holds in every layer, though llama.cpp skips it. */
export function phi3(model: ProgramBuilder): Program {
  const options = { rope: readRope(model, 'halves', { mayTurnPart: true }), window: windowOf(model) };
  return decoder(model, (layer, input) => attention(model, layer, input, options), { fusesGate: true });
}
