import type { Activation, Project } from '../../program.ts';
import { readFloats, type Tensor } from '../../weights/tensor.ts';
import type { CpuStep } from '../kernels/kernel.ts';
import { multiplyKernel } from '../kernels/multiply.ts';
import { packingFor, packKernel, type Packing } from '../kernels/pack-input.ts';
import { TILE_ROWS, tileCountOf, tiledBytes, tiledRowBytes, TILES_IN_LINE } from '../tile-layout.ts';
import type { CpuPlan } from './plan.ts';

/** Of weights, times tokens. A smaller task breaks the processor's reading ahead, and a larger keeps others waiting. */
const TASK_BYTES = 2 ** 18;
const LEAST_TASKS_A_THREAD = 4;
const PACKED_FLOATS_A_TASK = 8192;

export function planProjection(plan: CpuPlan, { input, projections }: Project): void {
  const packedInputs = new Map<string, Activation>();
  for (const { matrix, bias, output } of projections) {
    plan.makeRoom(tiledBytes(matrix));
    const packing = packingFor(matrix.type, plan.options.relaxed);
    const packed = packedInputs.get(packing.name) ?? planPacking(plan, input, packing);
    packedInputs.set(packing.name, packed);
    const given = {
      input: packed,
      output,
      tiles: plan.matrix(matrix),
      tileCount: tileCountOf(matrix),
      tileBytes: TILE_ROWS * tiledRowBytes(matrix),
      bias: bias ? plan.vector(matrix.rows, () => readFloats(bias)) : 0,
    };
    plan.emit(multiplyKernel(matrix.type)(given, productTasks(matrix, plan.options.threads)));
  }
}

function planPacking(plan: CpuPlan, input: Activation, packing: Packing): Activation {
  const strips = Math.ceil(input.width / packing.stripColumns);
  const output = { width: (strips * packing.stripBytes) / 4 };
  const tasksFor = (tokenCount: number): number =>
    Math.min(strips, Math.ceil((tokenCount * input.width) / PACKED_FLOATS_A_TASK));
  plan.emit(packKernel(packing)({ input, output, width: input.width }, tasksFor));
  return output;
}

function productTasks(matrix: Tensor, threads: number): CpuStep['tasksFor'] {
  const most = threads === 1 ? 1 : tileCountOf(matrix) / TILES_IN_LINE;
  const share = tiledBytes(matrix) / TASK_BYTES;
  return (tokenCount) =>
    Math.min(most, Math.max(LEAST_TASKS_A_THREAD * threads, Math.ceil(share * tokenCount)));
}
