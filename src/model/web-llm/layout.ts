import { findModel } from '../../hub/catalogue.ts';
import type { JsonObject, ModelFolder } from '../../hub/model-folder.ts';
import { remoteFolder } from '../../hub/download/remote-folder.ts';
import { TOKENIZER_CONFIG_FILES } from '../../hub/tokenizer-config.ts';
import { cacheShelf } from './cache-shelf.ts';
import { chooseLibrary, LIBRARY_FOLDER, libraryNamed, wordOf, type KernelLibrary } from './libraries.ts';

export const MLC_CONFIG = 'mlc-chat-config.json';
export const SMALL_FILES = [MLC_CONFIG, ...TOKENIZER_CONFIG_FILES];
export const TENSOR_INDEX = 'tensor-cache.json';
export const OLD_TENSOR_INDEX = 'ndarray-cache.json';
/** An index may name only files beside it. */
const SHARD_NAME = /^\w[\w.-]*\.bin$/;

/** Each shard's size. Undefined when the index names none, or names something else. */
export function shardSizes({ records }: JsonObject): Map<string, number> | undefined {
  const shards = Array.isArray(records) ? records : [];
  const isSound = shards.every(
    (shard) =>
      typeof shard?.dataPath === 'string' &&
      SHARD_NAME.test(shard.dataPath) &&
      typeof shard.nbytes === 'number' &&
      shard.nbytes > 0,
  );
  if (shards.length === 0 || !isSound) return undefined;
  return new Map(shards.map(({ dataPath, nbytes }) => [dataPath, nbytes]));
}

/** On the GPU, where a float32 tensor that was saved as bfloat16 is widened again. */
export function largestTensorBytes(index: JsonObject): number {
  return recordsOf(index)
    .flatMap(recordsOf)
    .map(({ nbytes, format, dtype }) => {
      const bytes = typeof nbytes === 'number' ? nbytes : 0;
      return format === 'f32-to-bf16' && dtype === 'float32' ? 2 * bytes : bytes;
    })
    .reduce((a, b) => Math.max(a, b), 0);
}

function recordsOf({ records }: JsonObject): JsonObject[] {
  return Array.isArray(records) ? records.filter(Boolean) : [];
}

/** The catalogue's models are the very ones that the libraries are named after. */
export function libraryFor(id: string, config: JsonObject): KernelLibrary {
  return findModel(id) ? libraryNamed(id, wordOf(config.quantization)) : chooseLibrary(config);
}

/** The libraries as MLC publishes them. Models of one shape share one. */
export function upstreamLibraries(signal?: AbortSignal): ModelFolder {
  return remoteFolder(new URL(LIBRARY_FOLDER), { signal, shelf: cacheShelf });
}
