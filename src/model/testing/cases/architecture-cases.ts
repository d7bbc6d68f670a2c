import { buildProgram } from '../../architectures/index.ts';
import type { Weights } from '../../weights/weights.ts';
import recording from '../models/llama-cpp-logits.json' with { type: 'json' };
import { randomWeights } from '../models/outline.ts';
import { TINY_CONTEXT_SIZE, TINY_MODELS, TINY_PASSES } from '../models/tiny-models.ts';
import { play, type DeviceCase } from './device-case.ts';

const RECORDED: Record<string, string[]> = recording.logits;

/** Holds `weights` to what llama.cpp gave for the tiny model of that name. */
export function architectureCase(name: string, weights: Weights): DeviceCase {
  return {
    name,
    tolerance: TINY_MODELS[name].types ? 'quantisedModel' : 'model',
    run: async (open) => ({
      actual: await play(
        open,
        buildProgram(weights, TINY_CONTEXT_SIZE),
        TINY_CONTEXT_SIZE,
        () => TINY_PASSES,
      ),
      expected: Float32Array.from(RECORDED[name].join(' ').split(' '), Number),
    }),
  };
}

/** Every architecture, against llama.cpp. */
export const architectureCases = Object.entries(TINY_MODELS).map(([name, outline]) =>
  architectureCase(name, randomWeights(outline)),
);
