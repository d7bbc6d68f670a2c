import type { CpuOptions } from '../cpu/open-runner.ts';
import type { Program } from '../program.ts';
import type { Pass, Runner } from '../runner.ts';
import type { GpuRunner } from './gpu-runner.ts';
import { openGpuRunner } from './open-runner.ts';
import { FEW_TOKENS } from './planning/plan-products.ts';
import { sampleProgram, weightCount } from './sample-program.ts';

export interface GpuCheck {
  /** A sentence on how the GPU's results differ from the CPU's. */
  wrong?: string;
  /** Estimates for one token of the whole model. */
  gpuPassMs: number;
  cpuPassMs: number;
}

interface CheckOptions {
  gpu: GPU;
  signal?: AbortSignal;
  openCpu(program: Program, options: CpuOptions): Promise<Runner>;
}

/** The tokens of each pass, so that every kind of product runs. The last one's attention is split. */
const COUNTS = [1, FEW_TOKENS + 3, 3, 1];
const UNSPLIT_POSITIONS = 8;
const CONTEXT_SIZE = 32;
/** Of a row of logits, as a part of its length. Real models differ by a thousandth. */
const TOLERANCE = 0.03;
/** Longer than the 100 ms that Firefox takes over any read. */
const LONG_ENOUGH_MS = 250;
const CPU_ROUND_MS = 10;

/** Runs a sample of the model on both devices. It rejects if the GPU reports a failure. */
export async function checkGpu(program: Program, { gpu, signal, openCpu }: CheckOptions): Promise<GpuCheck> {
  const sample = sampleProgram(program);
  const samplesInModel = weightCount(program) / weightCount(sample);
  const options = { contextSize: CONTEXT_SIZE, signal };
  const sizes = { unsplitPositions: UNSPLIT_POSITIONS };
  const { wrong, gpuPassMs } = await withRunner(
    openGpuRunner(sample, { ...options, gpu, sizes }),
    async (onGpu) => ({
      // The relaxed kernels round their inputs to 8 bits, which moves a real model's logits by up to 6%.
      wrong: await withRunner(openCpu(sample, { ...options, relaxedSimd: false }), (onCpu) =>
        compare(onGpu, onCpu, sample.logits.width, signal),
      ),
      gpuPassMs: await timeGpu(onGpu, samplesInModel),
    }),
  );
  return {
    wrong,
    gpuPassMs,
    cpuPassMs: samplesInModel * (await withRunner(openCpu(sample, options), timeCpu)),
  };
}

async function withRunner<Opened extends Runner, Result>(
  opening: Promise<Opened>,
  use: (runner: Opened) => Promise<Result>,
): Promise<Result> {
  const runner = await opening;
  return use(runner).finally(() => runner.dispose());
}

async function compare(
  onGpu: Runner,
  onCpu: Runner,
  width: number,
  signal?: AbortSignal,
): Promise<string | undefined> {
  for (const pass of passesOver(width)) {
    signal?.throwIfAborted();
    const fault = faultOf(await onGpu.run(pass), await onCpu.run(pass), width);
    if (fault) return fault;
  }
  return undefined;
}

function* passesOver(vocabularySize: number): Generator<Pass> {
  let position = 0;
  for (const count of COUNTS) {
    // The very first ids are often special tokens that were never trained.
    const tokens = Array.from({ length: count }, (_, at) => (300 + 13 * (position + at)) % vocabularySize);
    yield { tokens, position, logitRows: count };
    position += count;
  }
}

function faultOf(actual: Float32Array, expected: Float32Array, width: number): string | undefined {
  for (let start = 0; start < expected.length; start += width) {
    const row = expected.subarray(start, start + width);
    const size = Math.hypot(...row);
    const error = Math.hypot(...row.map((value, index) => actual[start + index] - value));
    // Weights that give the CPU no numbers either are no fault of the GPU's.
    if (error <= TOLERANCE * size || !Number.isFinite(size)) continue;
    return Number.isFinite(error)
      ? `The GPU's results differ from the CPU's by ${Math.round((100 * error) / size)}%.`
      : 'The GPU gave results that are not numbers.';
  }
  return undefined;
}

/** A read may cost far more than the work before it, so the work is repeated and the read is not. */
async function timeGpu(runner: GpuRunner, samples: number): Promise<number> {
  const whole = Math.ceil(samples);
  for (let repeats = 1; ; repeats = Math.min(whole, 4 * repeats)) {
    const ms = await runner.time(repeats);
    if (repeats < whole && ms < LONG_ENOUGH_MS) continue;
    // One pause must not cost the user the GPU.
    return (Math.min(ms, await runner.time(repeats)) * samples) / repeats;
  }
}

/** The best of three rounds, each of which outlasts the steps of a coarse clock. */
async function timeCpu(runner: Runner): Promise<number> {
  let best = Infinity;
  for (let round = 0; round < 3; round++) {
    const start = performance.now();
    let passes = 0;
    for (; performance.now() - start < CPU_ROUND_MS || passes === 0; passes++)
      await runner.run({ tokens: [0], position: 0, logitRows: 1 });
    best = Math.min(best, (performance.now() - start) / passes);
  }
  return best;
}
