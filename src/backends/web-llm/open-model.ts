import { modelVersion, prebuiltAppConfig, type ModelRecord } from '@mlc-ai/web-llm';
import { EngineError } from '../../errors/engine-error.ts';
import { findModel } from '../../models/catalogue.ts';
import type { Device } from '../../models/device.ts';
import type { LoadOptions } from '../../models/loaded-model.ts';
import { hubFolder } from '../../models/locate-model.ts';
import { requireJson } from '../../models/model-folder.ts';
import { readTokenizerConfig } from '../../models/tokenizer-config.ts';
import { chooseContextSize, type OpenedModel } from '../runtime.ts';
import { readCachedJson } from './browser-cache.ts';
import { progressReader } from './progress.ts';
import { QWEN3_TEMPLATE, qwen3EndTokens } from './qwen3.ts';
import { startEngine } from './start-engine.ts';

/** Runs one of MLC's precompiled 4-bit models. */
export async function openModel(id: string, { gpu }: Device, options: LoadOptions): Promise<OpenedModel> {
  if (!gpu?.suitsWebLlm) {
    throw new EngineError(
      'device_unsupported',
      `${id} needs WebGPU, and ${gpu ? "this GPU's limits are too low" : 'there is none here'}. ` +
        'Choose a SmolLM2 model, which runs without a GPU.',
    );
  }
  // web-llm finds out that float16 is missing only after it has downloaded the weights.
  const record = prebuiltRecord(`${id}-${gpu.shaderF16 ? 'q4f16_1' : 'q4f32_1'}-MLC`);
  const listed = findModel(id);
  const folder = hubFolder(`mlc-ai/${record.model_id}`, listed?.revision, options);
  const config = await requireJson(folder, 'mlc-chat-config.json');
  const contextSize = chooseContextSize(options.contextSize, Number(config.context_window_size));
  const tokenizerConfig = await readTokenizerConfig(folder);

  const backend = await startEngine(
    { ...record, model: folder.location },
    {
      logitCount: Number(config.vocab_size),
      contextSize,
      onReport: progressReader(listed?.downloadBytes ?? 0, options.onProgress),
      signal: options.signal,
    },
  );
  try {
    const tokenizerJson =
      (await readCachedJson(`${folder.location}tokenizer.json`)) ??
      (await requireJson(folder, 'tokenizer.json'));
    return {
      backend,
      device: 'webgpu',
      tokenizerJson,
      tokenizerConfig: { ...tokenizerConfig, chat_template: tokenizerConfig.chat_template ?? QWEN3_TEMPLATE },
      endTokens: qwen3EndTokens(tokenizerJson),
      batchTrial: { largest: 64, tolerance: gpu.shaderF16 ? 0.02 : 0.002 },
      build: `web-llm ${modelVersion} ${record.model_id}`,
    };
  } catch (error) {
    await backend.dispose();
    throw error;
  }
}

/** The package's own record names the one compiled library that it can link. */
function prebuiltRecord(name: string): ModelRecord {
  const record = prebuiltAppConfig.model_list.find(({ model_id }) => model_id === name);
  if (record) return record;
  throw new EngineError('model_not_found', `This version of web-llm has no ${name}. Choose another model.`);
}
