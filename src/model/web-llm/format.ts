import { findModel } from '../../hub/catalogue.ts';
import type { StoredFile } from '../../hub/store/file-store.ts';
import { hubFolder, locateModel } from '../../hub/locate-model.ts';
import { storedJson, type ModelFolder } from '../../hub/model-folder.ts';
import { lookUpFiles, type ModelFormat } from '../formats/model-format.ts';
import { cacheShelf } from './cache-shelf.ts';
import {
  libraryFor,
  MLC_CONFIG,
  OLD_TENSOR_INDEX,
  shardSizes,
  SMALL_FILES,
  TENSOR_INDEX,
  upstreamLibraries,
} from './layout.ts';

/** Weights that MLC has converted, and the library compiled for their shape. */
export const mlcFormat: ModelFormat = {
  usualId: /-MLC\b/i,

  reads: (name) =>
    [...SMALL_FILES, 'tokenizer.json', TENSOR_INDEX, OLD_TENSOR_INDEX].includes(name) ||
    /^params_shard_\d+\.bin$/.test(name),

  async locate(id, { gpu }, given) {
    const options = { ...given, shelf: cacheShelf };
    const listed = findModel(id);
    if (!listed) return locateModel(id, options);
    return hubFolder(`mlc-ai/${id}-${gpu?.shaderF16 ? 'q4f16_1' : 'q4f32_1'}-MLC`, listed.revision, options);
  },

  async survey(folder, id) {
    const index = await storedJson(folder, TENSOR_INDEX);
    const shards = index && shardSizes(index);
    const names = [...SMALL_FILES, TENSOR_INDEX, 'tokenizer.json', ...(shards?.keys() ?? [])];
    const survey = await lookUpFiles(folder, names);
    if (!shards) survey.set(TENSOR_INDEX, undefined);
    return survey.set(...(await lookUpLibrary(folder, id).catch(() => UNKNOWN_LIBRARY)));
  },

  download: async (...args) => (await (await import('./download.ts')).downloadMlc(...args)).files,
};

type Entry = [name: string, file: StoredFile | undefined];
const UNKNOWN_LIBRARY: Entry = ['the compiled library', undefined];

async function lookUpLibrary(folder: ModelFolder, id: string): Promise<Entry> {
  const config = await storedJson(folder, MLC_CONFIG);
  if (!config) return UNKNOWN_LIBRARY;
  const { hostedName, upstreamName } = libraryFor(id, config);
  const copies = [await folder.stored(hostedName), await upstreamLibraries().stored(upstreamName)];
  return [hostedName, copies.find((copy) => typeof copy === 'object')];
}
