import { EngineError } from '../../../request/engine-error.ts';
import { optionalJson, type JsonObject, type ModelFolder } from '../../../hub/model-folder.ts';
import type { Weights } from '../../weights/weights.ts';
import { SHARD_INDEX, shardNames, WHOLE_WEIGHTS } from './layout.ts';

/** The files that hold the weights, each with a guess at its size. */
export async function listWeightFiles(
  folder: ModelFolder,
  config: JsonObject,
  outline: Weights,
): Promise<Map<string, number>> {
  const names = await weightNames(folder);
  if (!names) {
    throw new EngineError(
      'model_damaged',
      `${SHARD_INDEX} in ${folder.location} does not list safetensors files beside it. Export the checkpoint again.`,
    );
  }
  const count = [...outline.tensors.values()].reduce((sum, { rows, columns }) => sum + rows * columns, 0);
  const bytesPerWeight = (config.dtype ?? config.torch_dtype) === 'float32' ? 4 : 2;
  return new Map(names.map((name) => [name, Math.round((count * bytesPerWeight) / names.length)]));
}

async function weightNames(folder: ModelFolder): Promise<string[] | undefined> {
  const index = await optionalJson(folder, SHARD_INDEX);
  if (!index || typeof (await folder.stored(WHOLE_WEIGHTS)) === 'object') return [WHOLE_WEIGHTS];
  const shards = shardNames(index);
  // A stored shard shows that the host has been asked already.
  if (shards && typeof (await folder.stored(shards[0])) === 'object') return shards;
  return (await folder.has(WHOLE_WEIGHTS)) ? [WHOLE_WEIGHTS] : shards;
}
