import type { JsonObject } from '../../hub/model-folder.ts';
import { positiveNumber, unsupported } from './config-fields.ts';

/** Rotary position embedding: each pair of a head's values turns at its own frequency. */
export interface Rope {
  theta: number;
  rescale(frequency: number): number;
}

export function readRope(config: JsonObject): Rope {
  // transformers 5 moved rope_theta and rope_scaling into rope_parameters.
  const settings: JsonObject = {
    rope_theta: config.rope_theta,
    partial_rotary_factor: config.partial_rotary_factor,
    ...((config.rope_scaling ?? config.rope_parameters) as JsonObject | null),
  };
  if ((settings.partial_rotary_factor ?? 1) !== 1) throw unsupported('it rotates only part of each head');
  const theta = positiveNumber(settings, 'rope_theta', 10_000);
  const type = settings.rope_type ?? settings.type ?? 'default';
  if (type === 'default') return { theta, rescale: (frequency) => frequency };
  if (type === 'llama3') return { theta, rescale: llama3Scaling(settings) };
  throw unsupported(`its rope_type is ${JSON.stringify(type)}`);
}

/** Slows the pairs that turn few times within the original context, keeps the fast ones, and blends between. */
function llama3Scaling(settings: JsonObject): Rope['rescale'] {
  const factor = positiveNumber(settings, 'factor');
  const fewTurns = positiveNumber(settings, 'low_freq_factor');
  const manyTurns = positiveNumber(settings, 'high_freq_factor');
  const originalContext = positiveNumber(settings, 'original_max_position_embeddings');
  return (frequency) => {
    const turns = (originalContext * frequency) / (2 * Math.PI);
    const kept = Math.min(1, Math.max(0, (turns - fewTurns) / (manyTurns - fewTurns)));
    return frequency * (kept + (1 - kept) / factor);
  };
}

/** Both tables are `[positions, headSize / 2]`. */
export function ropeTables(
  rope: Rope,
  headSize: number,
  positions: number,
): { cos: Float32Array; sin: Float32Array } {
  const pairs = headSize / 2;
  const frequencies = Float32Array.from({ length: pairs }, (_, pair) =>
    rope.rescale(rope.theta ** (-pair / pairs)),
  );
  // The angles are rounded to float32, as they were in training.
  const angles = Float32Array.from(
    { length: positions * pairs },
    (_, index) => Math.floor(index / pairs) * frequencies[index % pairs],
  );
  return { cos: angles.map(Math.cos), sin: angles.map(Math.sin) };
}
