// Bundled into a page by e2e/webgpu-kernels.spec.ts, since Node has no WebGPU of its own.
import { blobFile } from '../../../hub/store/file-store.ts';
import { buildProgram } from '../../architectures/index.ts';
import { openCpuRunner } from '../../cpu/open-runner.ts';
import type { OpenRunner, Runner } from '../../runner.ts';
import { architectureCases } from '../../testing/cases/architecture-cases.ts';
import { faultOf, TOLERANCES } from '../../testing/cases/device-case.ts';
import { operationCases } from '../../testing/cases/operation-cases.ts';
import { llama } from '../../testing/models/family-outlines.ts';
import { changed, randomWeights } from '../../testing/models/outline.ts';
import { openGguf } from '../../weights/gguf/open-gguf.ts';
import type { Tensor } from '../../weights/tensor.ts';
import { checkGpu } from '../check.ts';
import { GpuDevice } from '../gpu-device.ts';
import { gpuTokenCost, openGpuRunner, type GpuOptions } from '../open-runner.ts';
import { lastingGpu } from './lasting-gpu.ts';

const CONTEXT_SIZE = 1024;
const gpu = lastingGpu(navigator.gpu);
const openCpu: OpenRunner = (program, options) => openCpuRunner(program, { ...options, threads: 0 });

/** Only its last matrix is Q5_0. */
const smallProgram = () => {
  const size = { vocabulary: 64, context: CONTEXT_SIZE, layers: 3, width: 32, feedForward: 32 };
  const outline = llama({ ...size, heads: 1, keyHeads: 1, ropeBase: 1e4, epsilon: 1e-5 });
  const { setting, tensors } = randomWeights(outline);
  const last = 'blk.2.ffn_down.weight';
  const quantised = randomWeights(changed(outline, { types: ['Q5_0'] })).tensors.get(last) as Tensor;
  return buildProgram({ setting, tensors: new Map(tensors).set(last, quantised) }, CONTEXT_SIZE);
};

const oneToken = (runner: Runner, position: number) => runner.run({ tokens: [7], position, logitRows: 1 });

/** Has `replace` stand in for a method of WebGPU while `work` runs. */
async function replacing(prototype, name: string, replace, work) {
  const original = prototype[name];
  prototype[name] = function (...given) {
    return replace((...changed) => original.apply(this, changed), given, this);
  };
  try {
    return await work();
  } finally {
    prototype[name] = original;
  }
}

export async function faultOfCase(name: string, options: Partial<GpuOptions> = {}) {
  const [{ run, tolerance }] = [...operationCases, ...architectureCases].filter((each) => each.name === name);
  const outcome = await run((program, given) => openGpuRunner(program, { ...given, ...options, gpu }));
  return faultOf(outcome, TOLERANCES[tolerance]);
}

/** The calls to WebGPU for one token among others. */
export async function callsForToken(position: number) {
  const program = smallProgram();
  const runner = await openGpuRunner(program, { gpu, contextSize: CONTEXT_SIZE });
  for (let start = 0; start < position; start += runner.batchSize) {
    const tokens = Array(Math.min(runner.batchSize, position - start)).fill(3);
    await runner.run({ tokens, position: start, logitRows: 0 });
  }
  await oneToken(runner, position);

  const watched = [
    [GPUDevice, 'createBuffer'],
    [GPUDevice, 'createBindGroup'],
    [GPUQueue, 'submit'],
    [GPUBuffer, 'mapAsync'],
    [GPUCommandEncoder, 'copyBufferToBuffer'],
    [GPUComputePassEncoder, 'dispatchWorkgroups'],
  ] as const;
  const calls = Object.fromEntries(watched.map(([, name]) => [name, 0]));
  await watched.reduce(
    (work, [{ prototype }, name]) =>
      () =>
        replacing(prototype, name, (call, given) => (calls[name]++, call(...given)), work),
    () => oneToken(runner, position + 1),
  )();
  await runner.dispose();
  return { calls, cost: gpuTokenCost(program, position + 1) };
}

/** What goes wrong as buffers are made. */
const FAULTS = {
  loss: (create, [descriptor], device) => (device.destroy(), create(descriptor)),
  invalidBuffer: (create, [descriptor]) => create({ ...descriptor, usage: GPUBufferUsage.COPY_DST }),
  oversizedBuffer: (create, [descriptor]) => create({ ...descriptor, size: 2 ** 40 }),
};

export type Fault = keyof typeof FAULTS;

/** What a load that meets the fault ends with, and then a pass that meets it, and the pass after that. */
export async function endingsAfter(fault: Fault) {
  const options = { gpu: fault === 'loss' ? navigator.gpu : gpu, contextSize: CONTEXT_SIZE };
  const open = () => openGpuRunner(smallProgram(), options);
  const ending = (work: Promise<unknown>) =>
    work.then(
      () => 'no error',
      ({ name, code, message }) => `${name} ${code}: ${message}`,
    );
  const withFault = (work) => ending(replacing(GPUDevice.prototype, 'createBuffer', FAULTS[fault], work));
  const load = await withFault(open);
  const runner = await open();
  const pass = await withFault(() => oneToken(runner, 0));
  const nextPass = await ending(oneToken(runner, 0));
  await runner.dispose();
  return { load, pass, nextPass };
}

/** Checks a GPU whose compiler mistakes one piece of code for another, in the shaders that have `within`. */
export function checkMiscompiled({ code = '', mistake = '', within = '' }) {
  const miscompile = (compile, [shader, bindingTypes]) =>
    compile(shader.includes(within) ? shader.replaceAll(code, mistake) : shader, bindingTypes);
  return replacing(GpuDevice.prototype, 'compile', miscompile, () =>
    checkGpu(smallProgram(), { gpu, openCpu }),
  );
}

/** The likeliest tokens after `prompt`, one after another. */
export async function continueGreedily({
  url,
  prompt,
  count,
}: {
  url: string;
  prompt: number[];
  count: number;
}) {
  const program = buildProgram(await openGguf([blobFile(await (await fetch(url)).blob())]), CONTEXT_SIZE);
  const { wrong } = await checkGpu(program, { gpu, openCpu });
  const runner = await openGpuRunner(program, { gpu, contextSize: CONTEXT_SIZE });
  const tokens = [...prompt];
  for (let position = 0; tokens.length < prompt.length + count;) {
    const logits = await runner.run({ tokens: tokens.slice(position), position, logitRows: 1 });
    position = tokens.length;
    tokens.push(logits.reduce((best, logit, token) => (logit > logits[best] ? token : best), 0));
  }
  await runner.dispose();
  return { wrong, written: tokens.slice(prompt.length) };
}
