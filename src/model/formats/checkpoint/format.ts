import { locateModel } from '../../../hub/locate-model.ts';
import { storedJson } from '../../../hub/model-folder.ts';
import { lookUpFiles, type ModelFormat } from '../model-format.ts';
import { SHARD_INDEX, SHARD_NAME, shardNames, SMALL_FILES, WHOLE_WEIGHTS } from './layout.ts';

/** A plain Hugging Face checkpoint. */
export const checkpointFormat: ModelFormat = {
  reads: (name) => [...SMALL_FILES, 'tokenizer.json'].includes(name) || SHARD_NAME.test(name),

  locate: (id, _device, options) => locateModel(id, options),

  async survey(folder) {
    const isWhole = typeof (await folder.stored(WHOLE_WEIGHTS)) === 'object';
    const weights = shardNames(isWhole ? undefined : await storedJson(folder, SHARD_INDEX)) ?? [
      WHOLE_WEIGHTS,
    ];
    return lookUpFiles(folder, [...SMALL_FILES, 'tokenizer.json', ...weights]);
  },

  download: async (folder, _id, options) =>
    (await import('./download.ts')).downloadCheckpoint(folder, options),
};
