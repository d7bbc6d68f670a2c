import { modelVersion } from '@mlc-ai/web-llm';
import { EngineError } from '../../request/engine-error.ts';
import type { Device } from '../../hub/device.ts';
import type { LoadOptions } from '../../hub/load-options.ts';
import { requireJson } from '../../hub/model-folder.ts';
import { readTokenizerConfig } from '../../hub/tokenizer-config.ts';
import { chooseContextSize } from '../load/context-size.ts';
import type { OpenedModel } from '../loaded-model.ts';
import { Sequence } from '../sequence.ts';
import { canRollBack, findBatchSize } from './batch-check.ts';
import { rememberBatchSize } from './batch-memory.ts';
import { cacheConfig, libraryKey, modelKey } from './cache-shelf.ts';
import { endTokensIn, QWEN3_TEMPLATE } from './chat-defaults.ts';
import { downloadMlc, requireGpu } from './download.ts';
import { mlcFormat } from './format.ts';
import { untilLost, watchGpu } from './gpu-watch.ts';
import { MLC_CONFIG } from './layout.ts';
import { OWN_RUNTIME_ADVICE } from './load-failure.ts';
import { startEngine } from './start-engine.ts';

/** Plain rounding in float16 moves logits by about 1% of their range, and the known fault by 36%. */
const FLOAT16_TOLERANCE = 0.05;
const FLOAT32_TOLERANCE = 0.002;

/** Runs a model that MLC has converted. web-llm finds every file in its caches, and fetches nothing. */
export async function openModel(id: string, device: Device, options: LoadOptions): Promise<OpenedModel> {
  if (options.device === 'wasm')
    throw new EngineError('device_unsupported', `${id} runs only on WebGPU. ${OWN_RUNTIME_ADVICE}`);
  requireGpu(id, device);
  if (!('caches' in globalThis)) {
    throw new EngineError(
      'storage_failed',
      `${id} runs only from Cache Storage. Choose a GGUF or SmolLM2 model.`,
    );
  }
  const folder = await mlcFormat.locate(id, device, options);
  const config = await requireJson(folder, MLC_CONFIG);
  const contextSize = chooseContextSize(options.contextSize, Number(config.context_window_size), device);
  const { libraryUrl } = await downloadMlc(folder, id, { ...options, runsOn: device });

  options.onProgress?.({ phase: 'prepare', loadedBytes: 0, totalBytes: 0 });
  const tokenizerJson = await requireJson(folder, 'tokenizer.json');
  const tokenizerConfig = await readTokenizerConfig(folder);
  if (config.model_type === 'qwen3') tokenizerConfig.chat_template ??= QWEN3_TEMPLATE;
  await cacheConfig(folder.location, config);
  const record = {
    model_id: id,
    model: modelKey(folder.location),
    model_lib: libraryKey(new URL(libraryUrl)),
  };
  const limits = { logitCount: Number(config.vocab_size), contextSize };
  const tolerance = String(config.quantization).includes('f16') ? FLOAT16_TOLERANCE : FLOAT32_TOLERANCE;
  const trial = { ...limits, tolerance, signal: options.signal };
  const { opened, lost } = await watchGpu(() => startEngine(record, trial));
  const runner = untilLost(opened, lost);
  try {
    // The browser's version stands for its shader compiler.
    const host = [device.gpu?.name, globalThis.navigator?.userAgent];
    const setup = JSON.stringify([id, contextSize, modelVersion, config.quantization, tolerance, ...host]);
    const batchSize = await rememberBatchSize(setup, () => {
      options.onProgress?.({ phase: 'check', loadedBytes: 0, totalBytes: 0 });
      return findBatchSize(runner, trial);
    });
    const isAppendOnly = !(await canRollBack(runner, trial));
    return {
      sequence: new Sequence({ ...runner, batchSize, isAppendOnly }, limits),
      placement: () => ({ device: 'webgpu' }),
      tokenizerJson,
      tokenizerConfig,
      endTokens: endTokensIn(tokenizerJson),
    };
  } catch (error) {
    await runner.dispose().catch(() => undefined);
    throw error;
  }
}
