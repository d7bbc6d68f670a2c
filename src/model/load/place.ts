import { WordedError, words } from '../../request/wording.ts';
import { EngineError, messageOf } from '../../request/engine-error.ts';
import type { OpenedModel, Placement } from '../loaded-model.ts';
import type { Runner } from '../runner.ts';
import { Sequence } from '../sequence.ts';
import type { GpuCheck } from '../webgpu/check.ts';
import type { LoadPlan } from './plan.ts';

/** The ways to run one model. */
export interface Devices {
  openCpu(signal?: AbortSignal): Promise<Runner>;
  /** Absent where no GPU is to be tried. */
  gpu?: { check(): Promise<GpuCheck>; open(): Promise<Runner> };
}

interface PlaceOptions {
  signal?: AbortSignal;
  report(phase: 'check' | 'prepare'): void;
}

/** Starts a model on the GPU if that is sound and the faster, and moves it to the CPU whenever the GPU fails. */
export async function place(
  plan: LoadPlan,
  { openCpu, gpu }: Devices,
  { signal, report }: PlaceOptions,
): Promise<Pick<OpenedModel, 'sequence' | 'placement'>> {
  const mayUseCpu = plan.fitsCpu && !plan.insistsOnGpu;
  let placement: Placement = { device: 'wasm' };
  let gpuRunner: Runner | undefined;

  function leaveGpu(cause: unknown, code?: 'inference_failed'): void {
    const reason = messageOf(cause).replace(/\.?$/, '.');
    if (!mayUseCpu) throw gpuRefusal(reason, plan.fitsCpu, code);
    placement = { device: 'wasm', fallbackReason: reason };
  }

  async function standby(failure: unknown): Promise<Runner | undefined> {
    const failed = gpuRunner;
    if (!failed) return undefined;
    leaveGpu(failure, 'inference_failed');
    await failed.dispose().catch(() => undefined);
    // If the CPU cannot start, the next pass fails on the GPU's runner again, and comes back here.
    const runner = await openCpu();
    gpuRunner = undefined;
    return runner;
  }

  if (gpu) {
    try {
      report('check');
      const objection = objectionTo(await gpu.check(), mayUseCpu);
      if (objection) throw new Error(objection);
      report('prepare');
      gpuRunner = finiteOnly(await gpu.open());
      placement = { device: 'webgpu' };
    } catch (cause) {
      signal?.throwIfAborted();
      if (isAboutFiles(cause)) throw cause;
      leaveGpu(cause);
    }
  }
  if (!gpuRunner) report('prepare');
  const limits = { logitCount: plan.program.logits.width, contextSize: plan.contextSize };
  return {
    sequence: new Sequence(gpuRunner ?? (await openCpu(signal)), limits, standby),
    placement: () => placement,
  };
}

/** Why the CPU is to be preferred, if it is. */
export function objectionTo(
  { wrong, gpuPassMs, cpuPassMs }: GpuCheck,
  speedCounts: boolean,
): string | undefined {
  if (wrong) return wrong;
  if (!speedCounts || gpuPassMs <= cpuPassMs) return undefined;
  const [gpuMs, cpuMs] = [gpuPassMs, cpuPassMs].map((ms) => Number(ms.toPrecision(2)));
  return `The GPU is slower than the CPU here: about ${gpuMs} ms a token against ${cpuMs} ms.`;
}

/** The advice never leads back to the GPU that failed. */
export function gpuRefusal(
  reason: string,
  fitsCpu: boolean,
  code: 'device_unsupported' | 'inference_failed' = 'device_unsupported',
): EngineError {
  const advice = fitsCpu
    ? words`Run the model on the CPU, with ${{ path: ['device'], value: 'wasm' }}.`
    : 'This model is too large for the CPU to take over: choose a smaller one.';
  return new WordedError(code, words`${reason} ${advice}`, [fitsCpu ? 'device' : 'model']);
}

/** The CPU would meet the same fault. */
function isAboutFiles(error: unknown): boolean {
  return error instanceof EngineError && /^(model|storage)_/.test(error.code);
}

/** A driver can start to give NaN at any time, with no error, and float16 can overflow. */
function finiteOnly(runner: Runner): Runner {
  return {
    batchSize: runner.batchSize,
    snapshots: runner.snapshots,
    async run(pass) {
      const logits = await runner.run(pass);
      let sum = 0;
      for (let id = 0; id < logits.length; id++) sum += logits[id];
      if (!Number.isFinite(sum)) throw new Error('The GPU gave logits that are not numbers.');
      return logits;
    },
    dispose: () => runner.dispose(),
  };
}
