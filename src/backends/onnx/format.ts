import { locateModel } from '../../models/locate-model.ts';
import { storedJson } from '../../models/model-folder.ts';
import { TOKENIZER_CONFIG_FILES } from '../../models/tokenizer-config.ts';
import { lookUpFiles, type ModelFormat } from '../model-format.ts';
import { SHARD_INDEX, shardNames } from './shards.ts';

export const SMALL_FILES = ['config.json', 'generation_config.json', ...TOKENIZER_CONFIG_FILES, SHARD_INDEX];

/** A plain Hugging Face checkpoint. */
export const checkpointFormat: ModelFormat = {
  locate: (id, _device, options) => locateModel(id, options),

  async survey(folder) {
    const weights = shardNames(await storedJson(folder, SHARD_INDEX)) ?? ['model.safetensors'];
    return lookUpFiles(folder, [...SMALL_FILES, 'tokenizer.json', ...weights]);
  },

  download: async (...args) => (await import('./download.ts')).downloadCheckpoint(...args),
};
