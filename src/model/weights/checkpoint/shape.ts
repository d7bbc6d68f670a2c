import type { JsonObject } from '../../../hub/model-folder.ts';
import { unsupported, wholeNumber } from './config-fields.ts';

/** The sizes that every family's `config.json` gives in the same words. */
export interface Shape {
  vocabularySize: number;
  hiddenSize: number;
  feedForwardSize: number;
  layerCount: number;
  headCount: number;
  keyValueHeadCount: number;
  headSize: number;
}

/** Tensors and frequencies are listed before any weight is seen, so an absurd config must stop here. */
const MAX_LAYERS = 1024;
const MAX_HEAD_SIZE = 4096;
const HEAD_SIZE_STEP = 16;

export function readShape(config: JsonObject): Shape {
  const hiddenSize = wholeNumber(config, 'hidden_size');
  const headCount = wholeNumber(config, 'num_attention_heads');
  const headSize = wholeNumber(config, 'head_dim', Math.floor(hiddenSize / headCount));
  const layerCount = wholeNumber(config, 'num_hidden_layers');
  if (headSize % HEAD_SIZE_STEP !== 0) {
    throw unsupported(`its head size, ${headSize}, is not a multiple of ${HEAD_SIZE_STEP}`);
  }
  if (headSize > MAX_HEAD_SIZE) throw unsupported(`its head size, ${headSize}, is over ${MAX_HEAD_SIZE}`);
  if (layerCount > MAX_LAYERS)
    throw unsupported(`its num_hidden_layers, ${layerCount}, is over ${MAX_LAYERS}`);
  return {
    vocabularySize: wholeNumber(config, 'vocab_size'),
    hiddenSize,
    feedForwardSize: wholeNumber(config, 'intermediate_size'),
    layerCount,
    headCount,
    keyValueHeadCount: wholeNumber(config, 'num_key_value_heads', headCount),
    headSize,
  };
}
