import type { ModelRecord } from '@mlc-ai/web-llm';
import { EngineError, messageOf, type EngineErrorCode } from '../../errors/engine-error.ts';
import { evictDamagedFiles } from './browser-cache.ts';

/** web-llm exports few of its error classes and also throws strings, so failures are known by their words. */
const KNOWN_FAILURES: [RegExp, EngineErrorCode, string][] = [
  [/quota/i, 'storage_failed', 'Free some space, leave the private window, or choose a smaller model.'],
  [
    /DeviceLost|out of memory/i,
    'device_unsupported',
    'The GPU may lack memory: choose a smaller model or context.',
  ],
  [
    /WebGPUNotAvailable|ShaderF16Support|FeatureSupport|GPUPipeline|compatible GPU|exceeds limit/i,
    'device_unsupported',
    'This GPU cannot run it: choose a SmolLM2 model.',
  ],
  [
    /fetch|network|Load failed|'add' on 'Cache'/i,
    'download_failed',
    'Check that the hub and raw.githubusercontent.com can be reached, or choose another model.',
  ],
];

export async function explainLoadFailure(cause: unknown, record: ModelRecord): Promise<EngineError> {
  const evicted = await evictDamagedFiles(record).catch(() => []);
  if (evicted.length > 0) {
    const message = `${evicted[0]} arrived damaged and has been removed. Try again, or use another hub.`;
    return new EngineError('model_damaged', message, { cause });
  }
  const detail = messageOf(cause);
  const words = `${(cause as Error | undefined)?.name} ${detail}`;
  const known = KNOWN_FAILURES.find(([pattern]) => pattern.test(words));
  const [, code, advice] = known ?? [undefined, 'inference_failed', 'Try again, or choose another model.'];
  return new EngineError(code, `${record.model_id} could not be loaded (${detail}). ${advice}`, { cause });
}
