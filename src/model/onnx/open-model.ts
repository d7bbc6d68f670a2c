import { importRuntime } from '#onnx-runtime';
import type { Device } from '../../hub/device.ts';
import type { LoadOptions } from '../../hub/load-options.ts';
import { locateModel } from '../../hub/locate-model.ts';
import { optionalJson, requireJson, type JsonObject } from '../../hub/model-folder.ts';
import { readTokenizerConfig } from '../../hub/tokenizer-config.ts';
import { unlessStalled } from '../load/runtime-download.ts';
import { chooseContextSize, type OpenedModel } from '../load/runtime.ts';
import { readArchitecture } from './architecture.ts';
import { Checkpoint } from './checkpoint.ts';
import { downloadCheckpoint } from './download.ts';
import { createOnnxBackend } from './onnx-backend.ts';
import { choosePlacement } from './placement.ts';

/** On WASM a larger batch gains little, and delays a stop. */
const LARGEST_BATCH = { wasm: 32, webgpu: 64, native: 64 };

/** Runs a plain Hugging Face checkpoint. All that can refuse it comes before its weights are fetched. */
export async function openModel(id: string, device: Device, options: LoadOptions): Promise<OpenedModel> {
  const folder = await locateModel(id, options);
  const config = await requireJson(folder, 'config.json');
  const model = readArchitecture(config);
  const placement = choosePlacement(model, device, options.device);
  const contextSize = chooseContextSize(options.contextSize, model.maxPositions);
  // The native runtime may not be installed, which the user should hear before the download.
  if (placement.device === 'native') await importRuntime('native');

  const files = await downloadCheckpoint(folder, id, options);
  const generationConfig = await optionalJson(folder, 'generation_config.json');
  const tokenizerConfig = await readTokenizerConfig(folder);
  const tokenizerJson = await requireJson(folder, 'tokenizer.json');
  const weights = [...files].filter(([name]) => name.endsWith('.safetensors')).map(([, file]) => file);

  options.onProgress?.({ phase: 'prepare', loadedBytes: 0, totalBytes: 0 });
  const ort = await unlessStalled(importRuntime(placement.device));
  const checkpoint = await Checkpoint.open(weights, options.signal);
  return {
    backend: await createOnnxBackend(ort, model, checkpoint, { ...placement, contextSize }),
    device: placement.device,
    tokenizerJson,
    tokenizerConfig,
    endTokens: endTokensOf([config, generationConfig]),
    batchTrial: { largest: LARGEST_BATCH[placement.device], tolerance: 0.002 },
    build: `onnxruntime ${ort.env.versions.web ?? ort.env.versions.node} ${placement.quantised ? '8-bit' : 'float32'}`,
  };
}

function endTokensOf(configs: (JsonObject | undefined)[]): number[] {
  const ids = configs.flatMap((config) => config?.eos_token_id);
  return [...new Set(ids.filter((id) => typeof id === 'number'))];
}
