import type { Program } from '../program.ts';
import type { RunnerOptions } from '../runner.ts';
import { DEFAULT_BINDING_BYTES, GpuDevice } from './gpu-device.ts';
import { GpuRunner } from './gpu-runner.ts';
import { loadProgram } from './loaded-program.ts';
import { cacheBytesPerPosition, planProgram } from './planning/plan-program.ts';

/** Tests and the check at load lower these, so that a small program takes the paths of a large one. */
const SIZES = { partBytes: DEFAULT_BINDING_BYTES, logitBytes: 16 * 2 ** 20, unsplitPositions: 256 };

export interface GpuOptions extends RunnerOptions {
  gpu: GPU;
  /** False runs the kernels of a GPU that has neither `shader-f16` nor subgroups. */
  optionalFeatures?: boolean;
  sizes?: Partial<typeof SIZES>;
}

export interface TokenCost {
  dispatches: number;
  /** Of weights, cache and recurrent state. */
  bytesRead: number;
}

export async function openGpuRunner(program: Program, options: GpuOptions): Promise<GpuRunner> {
  const { contextSize, signal, optionalFeatures = true } = options;
  const sizes = { ...SIZES, ...options.sizes };
  const cacheBytes = program.body.map((operation) =>
    operation.kind === 'attend' ? contextSize * cacheBytesPerPosition(operation.cache) : 0,
  );
  const gpu = await GpuDevice.open(options.gpu, Math.max(...cacheBytes), optionalFeatures);
  try {
    const { features } = gpu.device;
    const plan = planProgram(program, {
      ...sizes,
      hasFloat16: features.has('shader-f16'),
      hasSubgroups: features.has('subgroups'),
    });
    return new GpuRunner(gpu, await loadProgram(gpu, program, plan, { ...sizes, signal }), contextSize);
  } catch (failure) {
    gpu.destroy();
    throw failure;
  }
}

/** What writing a token at `position` takes. It needs no GPU, and reads no weights. */
export function gpuTokenCost(program: Program, position: number): TokenCost {
  const plan = planProgram(program, { ...SIZES, hasFloat16: false, hasSubgroups: false });
  const steps = [...plan.body, ...plan.head].filter(({ grid }) => grid({ position, count: 1 }));
  const operations = [...program.body, ...program.head];
  const multiplied = new Set(
    operations.flatMap((each) =>
      each.kind === 'project' ? each.projections.map(({ matrix }) => matrix) : [],
    ),
  );
  let bytesRead = 0;
  for (const memory of new Set(steps.flatMap(({ memories }) => memories))) {
    if (memory.kind === 'state' || (memory.kind === 'matrix' && multiplied.has(memory.tensor)))
      bytesRead += memory.bytes;
  }
  for (const operation of operations) {
    if (operation.kind !== 'attend') continue;
    bytesRead +=
      2 * cacheBytesPerPosition(operation.cache) * Math.min(position + 1, operation.window ?? Infinity);
  }
  return { dispatches: steps.length, bytesRead };
}
