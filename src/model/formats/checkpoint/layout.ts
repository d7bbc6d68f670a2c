import type { JsonObject } from '../../../hub/model-folder.ts';
import { TOKENIZER_CONFIG_FILES } from '../../../hub/tokenizer-config.ts';

/** It outranks an index, which transformers leaves behind when it saves one file over shards. */
export const WHOLE_WEIGHTS = 'model.safetensors';
export const SHARD_INDEX = 'model.safetensors.index.json';
export const SMALL_FILES = ['config.json', 'generation_config.json', ...TOKENIZER_CONFIG_FILES, SHARD_INDEX];
/** An index may name only files beside it. */
export const SHARD_NAME = /^\w[\w.-]*\.safetensors$/;

/** The files that hold the weights. Undefined when the index names none, or names something else. */
export function shardNames(index: JsonObject | undefined): string[] | undefined {
  if (!index) return [WHOLE_WEIGHTS];
  const names = [...new Set(Object.values(index.weight_map ?? {}))];
  return names.length > 0 && names.every((name) => typeof name === 'string' && SHARD_NAME.test(name))
    ? names
    : undefined;
}
