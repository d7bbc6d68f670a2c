import type { ModelRecord } from '@mlc-ai/web-llm';
import { EngineError, messageOf, type EngineErrorCode } from '../../request/engine-error.ts';

/** Any other model for web-llm would meet the same GPU. */
export const OWN_RUNTIME_ADVICE =
  "Choose a GGUF or SmolLM2 model: those run on Bridle's own kernels, and on the CPU if need be.";

/** web-llm exports few of its error classes and also throws strings, so failures are known by their words. */
const KNOWN_FAILURES: [RegExp, EngineErrorCode, string][] = [
  [/quota/i, 'storage_failed', 'Free some space, leave the private window, or choose a smaller model.'],
  [/DeviceLost|out of memory/i, 'device_unsupported', `The GPU may lack memory. ${OWN_RUNTIME_ADVICE}`],
  [
    /WebGPUNotAvailable|ShaderF16Support|FeatureSupport|GPUPipeline|compatible GPU|exceeds limit/i,
    'device_unsupported',
    `This GPU cannot run it. ${OWN_RUNTIME_ADVICE}`,
  ],
  [
    /CompileError|LinkError/,
    'model_damaged',
    'Its compiled library is not sound: delete the model and get it again.',
  ],
  [
    /fetch|network|Load failed|on 'Cache'/i,
    'storage_failed',
    'A stored file went missing meanwhile: try again.',
  ],
];

export function explainLoadFailure(cause: unknown, record: ModelRecord): EngineError {
  const detail = messageOf(cause);
  const words = `${(cause as Error | undefined)?.name} ${detail}`;
  const known = KNOWN_FAILURES.find(([pattern]) => pattern.test(words));
  const [, code, advice] = known ?? [undefined, 'inference_failed', OWN_RUNTIME_ADVICE];
  return new EngineError(code, `${record.model_id} could not be loaded (${detail}). ${advice}`, { cause });
}
