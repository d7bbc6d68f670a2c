import { locateModel } from '../../models/locate-model.ts';
import { storedJson } from '../../models/model-folder.ts';
import { lookUpFiles, type ModelFormat } from '../model-format.ts';
import { SHARD_INDEX, shardNames, SMALL_FILES } from './layout.ts';

/** A plain Hugging Face checkpoint. */
export const checkpointFormat: ModelFormat = {
  locate: (id, _device, options) => locateModel(id, options),

  async survey(folder) {
    const weights = shardNames(await storedJson(folder, SHARD_INDEX)) ?? ['model.safetensors'];
    return lookUpFiles(folder, [...SMALL_FILES, 'tokenizer.json', ...weights]);
  },

  download: async (...args) => (await import('./download.ts')).downloadCheckpoint(...args),
};
