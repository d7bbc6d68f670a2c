import type { Program } from '../../program.ts';
import { attention } from '../attention.ts';
import { decoder } from '../decoder.ts';
import type { ProgramBuilder } from '../program-builder.ts';
import { readRope } from '../rope.ts';

/** The dense Granite models are llamas with four scales. */
export function granite(model: ProgramBuilder): Program {
  const { settings } = model;
  // Whatever its name says, this key is the rope's switch.
  const hasRope = settings.value('rope.scaling.finetuned') !== false;
  const options = {
    rope: hasRope ? readRope(model, 'neighbours') : undefined,
    scale: settings.scale('attention.scale'),
  };
  return decoder(model, (layer, input) => attention(model, layer, input, options), {
    embeddingScale: settings.scale('embedding_scale'),
    branchScale: settings.scale('residual_scale'),
    logitScale: 1 / settings.positive('logit_scale'),
  });
}
