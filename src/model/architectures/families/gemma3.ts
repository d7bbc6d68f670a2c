import type { Program } from '../../program.ts';
import { attention, headSizeOf, windowOf } from '../attention.ts';
import { gemmaLayer, type Mixer } from '../decoder.ts';
import type { ProgramBuilder } from '../program-builder.ts';
import { readRope, readWindowRope } from '../rope.ts';

const PATTERN = 'attention.sliding_window_pattern';

/** No GGUF file states the 27B model's own attention scale, so it is known by its depth. */
const LAYERS_OF_27B = 62;

/** Gemma 3, in which five layers of six see only a window. */
export function gemma3(model: ProgramBuilder): Program {
  const { settings, width } = model;
  const window = windowOf(model);
  const global = { rope: readRope(model, 'halves') };
  const local = window ? { rope: readWindowRope(model, headSizeOf(model)), window } : global;
  const isLocal = (layer: number): boolean =>
    settings.flag(PATTERN, layer) ?? (layer + 1) % settings.count(PATTERN, { fallback: 6 }) !== 0;
  const is27B = model.layers.length === LAYERS_OF_27B;
  const scale =
    settings.scale('attention.scale') ??
    (is27B ? (width / settings.count('attention.head_count')) ** -0.5 : undefined);
  const mix: Mixer = (layer, input) =>
    attention(model, layer, input, { ...(isLocal(layer) ? local : global), hasNorms: true, scale });

  let hidden = model.embed(Math.sqrt(width));
  for (const layer of model.layers) hidden = gemmaLayer(model, layer, hidden, mix);
  return model.finish(hidden, { logitCap: settings.scale('final_logit_softcapping') });
}
