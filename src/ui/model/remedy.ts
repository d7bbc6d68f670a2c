import type { EngineError, EngineErrorCode, EngineOptions } from '../../engine/index.ts';
import { findModel } from '../../hub/catalogue.ts';
import type { ModelChoice } from './choices.ts';

export interface Failure {
  /** 'unavailable' is a failed load, and 'failed' a failed run. */
  phase: 'unavailable' | 'failed';
  code?: EngineErrorCode;
  /** The option of the engine that is at fault, if one is. */
  path?: EngineError['path'];
}

/** Another way to run, offered as a button. */
export interface Remedy {
  label: string;
  model: string;
  device?: 'wasm';
}

export interface Options {
  /** The catalogue's models for the CPU, its default first. */
  onCpu: ModelChoice[];
  device: EngineOptions['device'];
  isOnline: boolean;
}

const RUNTIME_FAULTS: (EngineErrorCode | undefined)[] = [
  'device_unsupported',
  'inference_failed',
  'worker_failed',
];

/** Each remedy leaves web-llm, leaves the GPU or takes a smaller model, so they never go in a circle. */
export function remedyFor(
  { phase, code, path }: Failure,
  failed: ModelChoice,
  options: Options,
): Remedy | undefined {
  const isRuntimeFault = RUNTIME_FAULTS.includes(code);
  const device = isRuntimeFault && options.device === 'webgpu' ? 'wasm' : undefined;
  const isWebLlm = failed.runtime === 'web-llm';
  const fitsCpu = path?.[0] !== 'model' && path?.[0] !== 'contextSize';
  if (device && !isWebLlm && fitsCpu) return { label: 'Use the CPU', model: failed.id, device };

  // Every model needs the worker, and a run's other faults lie in the request.
  const mayHelp = isWebLlm
    ? phase === 'unavailable' || isRuntimeFault
    : phase === 'unavailable' && code !== 'worker_failed';
  const other = mayHelp ? standInFor(failed, options) : undefined;
  if (!other) return undefined;
  return { label: `Try ${other.label}${isWebLlm ? ' without web-llm' : ''}`, model: other.id, device };
}

/** A stored model if there is one, and never a larger download than the default. */
function standInFor(failed: ModelChoice, { onCpu, isOnline }: Options): ModelChoice | undefined {
  const bytesOf = ({ id }: ModelChoice): number => findModel(id)?.downloadBytes ?? Infinity;
  const failedBytes = failed.runtime === 'web-llm' ? Infinity : bytesOf(failed);
  const smaller = onCpu.filter((choice) => bytesOf(choice) < failedBytes);
  return (
    smaller.find(({ stored }) => stored?.state === 'whole') ??
    smaller.find((choice) => isOnline && !choice.shortage && bytesOf(choice) <= bytesOf(onCpu[0]))
  );
}
