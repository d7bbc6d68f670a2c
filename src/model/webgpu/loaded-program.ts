import type { Program } from '../program.ts';
import { readFloats } from '../weights/tensor.ts';
import { USAGE, type GpuDevice } from './gpu-device.ts';
import { BATCH_SIZE, bindingTypes, rowQuads, type Memory, type GpuStep } from './kernels/kernel.ts';
import { assignAddresses, type Addresses } from './planning/addresses.ts';
import type { GpuPlan } from './planning/plan-program.ts';
import { uploadMatrices } from './weights/upload.ts';

/** A uniform starts at a multiple of this. */
const UNIFORM_BYTES = 256;
/** Four words and the tokens. The head's span follows the body's. */
export const SPAN_BYTES = Math.ceil((16 + 4 * BATCH_SIZE) / UNIFORM_BYTES) * UNIFORM_BYTES;

export interface LoadedStep extends GpuStep {
  pipeline: GPUComputePipeline;
  /** Those that come before its memories. */
  bindings: GPUBufferBinding[];
}

/** All that a program holds on the GPU, apart from its cache. */
export interface GpuProgram {
  body: LoadedStep[];
  head: LoadedStep[];
  buffers: Map<Memory, GPUBuffer>;
  spans: GPUBuffer;
  arena: GPUBuffer;
  turns: { frequencies: Float32Array; magnitude: number; address: number }[];
  /** The head runs on `rows` tokens at a time, since a batch's logits can take hundreds of megabytes. */
  logits: { width: number; rows: number; address: number; readback: GPUBuffer };
}

interface LoadOptions {
  logitBytes: number;
  signal?: AbortSignal;
}

export async function loadProgram(
  gpu: GpuDevice,
  program: Program,
  plan: GpuPlan,
  { logitBytes, signal }: LoadOptions,
): Promise<GpuProgram> {
  const { width } = program.logits;
  const logitRowBytes = 16 * rowQuads(width);
  const rows = Math.max(1, Math.min(BATCH_SIZE, Math.floor(logitBytes / logitRowBytes)));
  const addresses = assignAddresses(plan, program, rows);
  const steps = [...plan.body, ...plan.head];
  const memories = [...new Set(steps.flatMap((step) => step.memories))];
  const constantFloats = await readConstants(addresses);
  const placeWords = new Uint32Array((steps.length * UNIFORM_BYTES) / 4);
  steps.forEach((step, index) => placeWords.set(step.places.map(addresses.of), (index * UNIFORM_BYTES) / 4));

  const { matrices, states, spans, places, arena, constants, readback } = await gpu.watch(
    'device_unsupported',
    async () => {
      const withBuffers = <Kind extends { bytes: number }>(list: Kind[]): Map<Kind, GPUBuffer> =>
        new Map(list.map((memory) => [memory, gpu.createBuffer(memory.bytes)]));
      const places = gpu.createBuffer(placeWords.byteLength, USAGE.uniform | USAGE.copyTo);
      const constants = gpu.createBuffer(constantFloats.byteLength);
      gpu.device.queue.writeBuffer(places, 0, placeWords);
      gpu.device.queue.writeBuffer(constants, 0, constantFloats);
      return {
        places,
        constants,
        matrices: withBuffers(memories.filter((memory) => memory.kind === 'matrix')),
        states: withBuffers(memories.filter((memory) => memory.kind === 'state')),
        spans: gpu.createBuffer(2 * SPAN_BYTES, USAGE.uniform | USAGE.copyTo),
        arena: gpu.createBuffer(16 * addresses.arenaQuads),
        readback: gpu.createBuffer(rows * logitRowBytes, USAGE.mapRead | USAGE.copyTo),
      };
    },
  );

  const shaders = new Map(steps.map((step) => [step.code, bindingTypes(step)]));
  const codes = [...shaders.keys()];
  const [pipelines] = await Promise.all([
    gpu.watch('device_unsupported', () => Promise.all([...shaders].map((shader) => gpu.compile(...shader)))),
    uploadMatrices(gpu, matrices, signal),
  ]);
  const loaded = steps.map((step, index) => ({
    ...step,
    pipeline: pipelines[codes.indexOf(step.code)],
    bindings: [
      { buffer: spans, offset: index < plan.body.length ? 0 : SPAN_BYTES, size: SPAN_BYTES },
      { buffer: places, offset: index * UNIFORM_BYTES, size: UNIFORM_BYTES },
      { buffer: arena },
      { buffer: constants },
    ],
  }));
  const turns = [...plan.turns].map(async ([{ frequencies, magnitude }, activation]) => ({
    frequencies: await readFloats(frequencies),
    magnitude,
    address: addresses.of(activation),
  }));
  return {
    body: loaded.slice(0, plan.body.length),
    head: loaded.slice(plan.body.length),
    buffers: new Map<Memory, GPUBuffer>([...matrices, ...states]),
    spans,
    arena,
    turns: await Promise.all(turns),
    logits: { width, rows, address: addresses.of(program.logits), readback },
  };
}

async function readConstants(addresses: Addresses): Promise<Float32Array<ArrayBuffer>> {
  const all = new Float32Array(4 * addresses.constantQuads);
  for (const tensor of addresses.constants) {
    const { rows, columns } = tensor;
    const floats = await readFloats(tensor);
    for (let row = 0; row < rows; row++) {
      const start = 4 * (addresses.of(tensor) + row * rowQuads(columns));
      all.set(floats.subarray(row * columns, (row + 1) * columns), start);
    }
  }
  return all;
}
