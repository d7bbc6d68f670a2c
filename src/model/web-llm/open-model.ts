import { modelVersion } from '@mlc-ai/web-llm';
import { EngineError } from '../../errors/engine-error.ts';
import type { Device } from '../../hub/device.ts';
import type { LoadOptions } from '../../hub/load-options.ts';
import { requireJson } from '../../hub/model-folder.ts';
import { readTokenizerConfig } from '../../hub/tokenizer-config.ts';
import { chooseContextSize, type OpenedModel } from '../load/runtime.ts';
import { cacheConfig, libraryKey, modelKey } from './cache-shelf.ts';
import { endTokensIn, QWEN3_TEMPLATE } from './chat-defaults.ts';
import { downloadMlc, requireGpu } from './download.ts';
import { mlcFormat } from './format.ts';
import { MLC_CONFIG } from './layout.ts';
import { startEngine } from './start-engine.ts';

/** Runs a model that MLC has converted. web-llm finds every file in its caches, and fetches nothing. */
export async function openModel(id: string, device: Device, options: LoadOptions): Promise<OpenedModel> {
  requireGpu(id, device);
  if (!('caches' in globalThis)) {
    throw new EngineError('storage_failed', `${id} runs only from Cache Storage. Choose a SmolLM2 model.`);
  }
  const folder = await mlcFormat.locate(id, device, options);
  const config = await requireJson(folder, MLC_CONFIG);
  const contextSize = chooseContextSize(options.contextSize, Number(config.context_window_size));
  const { libraryUrl } = await downloadMlc(folder, id, { ...options, runsOn: device });

  options.onProgress?.({ phase: 'prepare', loadedBytes: 0, totalBytes: 0 });
  const tokenizerJson = await requireJson(folder, 'tokenizer.json');
  const tokenizerConfig = await readTokenizerConfig(folder);
  if (config.model_type === 'qwen3') tokenizerConfig.chat_template ??= QWEN3_TEMPLATE;
  await cacheConfig(folder.location, config);
  const backend = await startEngine(
    { model_id: id, model: modelKey(folder.location), model_lib: libraryKey(new URL(libraryUrl)) },
    { logitCount: Number(config.vocab_size), contextSize, signal: options.signal },
  );
  return {
    backend,
    device: 'webgpu',
    tokenizerJson,
    tokenizerConfig,
    endTokens: endTokensIn(tokenizerJson),
    batchTrial: { largest: 64, tolerance: String(config.quantization).includes('f16') ? 0.02 : 0.002 },
    build: `web-llm ${modelVersion} ${config.quantization}`,
  };
}
