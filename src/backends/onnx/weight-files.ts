import { EngineError } from '../../errors/engine-error.ts';
import { optionalJson, type JsonObject, type ModelFolder } from '../../models/model-folder.ts';
import { countWeights, type Architecture } from './architecture.ts';

const INDEX = 'model.safetensors.index.json';
/** An index may name only files beside it. */
const SHARD_NAME = /^\w[\w.-]*\.safetensors$/;

/** The files that hold the weights, each with a guess at its size. */
export async function listWeightFiles(
  folder: ModelFolder,
  config: JsonObject,
  model: Architecture,
): Promise<Map<string, number>> {
  const index = await optionalJson(folder, INDEX);
  const names: unknown[] = index
    ? [...new Set(Object.values(index.weight_map ?? {}))]
    : ['model.safetensors'];
  if (names.length === 0 || !names.every((name) => SHARD_NAME.test(String(name)))) {
    throw new EngineError(
      'model_damaged',
      `${INDEX} in ${folder.location} does not list safetensors files beside it. Export the checkpoint again.`,
    );
  }
  const { layers, embedding } = countWeights(model);
  const bytesPerWeight = (config.dtype ?? config.torch_dtype) === 'float32' ? 4 : 2;
  const totalBytes = (layers + embedding * (model.tiedHead ? 1 : 2)) * bytesPerWeight;
  return new Map(names.map((name) => [String(name), Math.round(totalBytes / names.length)]));
}
