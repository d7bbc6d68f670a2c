import { isRecord } from '../../../request/is-record.ts';
import type { JsonObject } from '../../../hub/model-folder.ts';
import { floatTensor } from '../derived-tensors.ts';
import type { Tensor } from '../tensor.ts';
import { listOf, positiveNumber, unsupported, wholeNumber } from './config-fields.ts';
import type { Family } from './families.ts';

/** A config's rotary embedding as a GGUF states it. Each pair's frequency is divided by its entry in a tensor. */
export interface GgufRope {
  settings: JsonObject;
  tensors: Tensor[];
}

export function readRope(config: JsonObject, family: Family, headSize: number): GgufRope {
  // transformers 5 moved these into rope_parameters, by kind of layer where a model has two.
  const stated = config.rope_scaling ?? config.rope_parameters;
  const fields: JsonObject = {
    rope_theta: config.rope_theta,
    partial_rotary_factor: config.partial_rotary_factor,
    original_max_position_embeddings: config.original_max_position_embeddings,
    ...(isRecord(stated) && (isRecord(stated.full_attention) ? stated.full_attention : stated)),
  };
  const rotated = Math.floor(headSize * positiveNumber(fields, 'partial_rotary_factor', 1));
  if (rotated !== headSize && !(family.rotatesPart && rotated < headSize && rotated % 2 === 0)) {
    throw unsupported('it rotates only part of each head');
  }
  const theta = positiveNumber(fields, 'rope_theta', 10_000);
  const type = fields.rope_type ?? fields.type ?? 'default';
  if (type !== 'default' && !family.ropeTypes.includes(type as string)) {
    throw unsupported(`its rope_type is ${JSON.stringify(type)}`);
  }

  const rope: GgufRope = {
    settings: { 'rope.freq_base': theta, 'rope.dimension_count': rotated },
    tensors: [],
  };
  const addDivisors = (name: string, divisors: number[]): void =>
    void rope.tensors.push(floatTensor(`${name}.weight`, { columns: divisors.length }, () => divisors));
  if (type === 'linear') {
    rope.settings['rope.scaling.type'] = 'linear';
    rope.settings['rope.scaling.factor'] = positiveNumber(fields, 'factor');
  } else if (type === 'llama3') {
    addDivisors('rope_freqs', llama3Divisors(fields, theta, rotated / 2));
  } else if (type === 'longrope') {
    addDivisors('rope_factors_short', statedDivisors(fields, 'short_factor', rotated / 2));
    addDivisors('rope_factors_long', statedDivisors(fields, 'long_factor', rotated / 2));
    Object.assign(rope.settings, longRopeSettings(fields, wholeNumber(config, 'max_position_embeddings')));
  }
  return rope;
}

/** Slows the pairs that turn few times within the original context, keeps the fast ones, and blends between. */
function llama3Divisors(fields: JsonObject, theta: number, pairs: number): number[] {
  const factor = positiveNumber(fields, 'factor');
  const fewTurns = positiveNumber(fields, 'low_freq_factor');
  const manyTurns = positiveNumber(fields, 'high_freq_factor');
  const originalContext = positiveNumber(fields, 'original_max_position_embeddings');
  return Array.from({ length: pairs }, (_, pair) => {
    const turns = (originalContext * theta ** (-pair / pairs)) / (2 * Math.PI);
    const kept = Math.min(1, Math.max(0, (turns - fewTurns) / (manyTurns - fewTurns)));
    return 1 / (kept + (1 - kept) / factor);
  });
}

function statedDivisors(fields: JsonObject, name: string, pairs: number): number[] {
  const list = listOf(fields, name, pairs) ?? [undefined];
  return list.map((divisor) => positiveNumber({ [name]: divisor }, name));
}

function longRopeSettings(fields: JsonObject, context: number): JsonObject {
  const originalContext = wholeNumber(fields, 'original_max_position_embeddings');
  const stretch = Math.max(1, positiveNumber(fields, 'factor', context / originalContext));
  const usual = Math.sqrt(1 + Math.log(stretch) / Math.log(originalContext));
  return {
    'rope.scaling.original_context_length': originalContext,
    'rope.scaling.attn_factor': positiveNumber(fields, 'attention_factor', usual),
  };
}
