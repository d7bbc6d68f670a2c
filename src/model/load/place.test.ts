import { expect, test, vi } from 'vitest';
import { EngineError } from '../../request/engine-error.ts';
import { place } from './place.ts';

/** Its one logit is the sum of the tokens so far, so a token that was lost in a move shows. */
function summingRunner() {
  let cache = [];
  return {
    batchSize: 4,
    run: vi.fn(async ({ tokens, position, logitRows }) => {
      cache = [...cache.slice(0, position), ...tokens];
      return new Float32Array(100 * logitRows).fill(cache.reduce((sum, token) => sum + token));
    }),
    dispose: vi.fn(async () => {}),
  };
}

const SOUND = { gpuPassMs: 10, cpuPassMs: 30 };
const WRONG = { ...SOUND, wrong: "The GPU's results differ." };
const SLOW = { gpuPassMs: 104.2, cpuPassMs: 30 };
const lost = () => Promise.reject(new EngineError('device_unsupported', 'The GPU was lost'));

async function start({ check = async () => SOUND, open, signal, ...fields } = {}) {
  const [gpu, cpu] = [summingRunner(), summingRunner()];
  const plan = { program: { logits: { width: 100 } }, contextSize: 50, fitsCpu: true, ...fields };
  const devices = { openCpu: vi.fn(async () => cpu), gpu: { check, open: open ?? (async () => gpu) } };
  return {
    ...(await place(plan, devices, { signal, report: () => {} })),
    gpu,
    cpu,
    openCpu: devices.openCpu,
  };
}

test.each([
  ['a sound one', {}],
  ['a slow one that was asked for', { check: async () => SLOW, insistsOnGpu: true }],
  ['a slow one, if the CPU cannot hold the model', { check: async () => SLOW, fitsCpu: false }],
])('stays on a GPU: %s', async (_, fields) => {
  const { sequence, placement, openCpu } = await start(fields);
  expect((await sequence.append([1, 2]))[0]).toBe(3);
  expect(placement()).toEqual({ device: 'webgpu' });
  expect(openCpu).not.toHaveBeenCalled();
});

test.each([
  [{ check: async () => WRONG }, WRONG.wrong],
  [{ check: async () => SLOW }, 'The GPU is slower than the CPU here: about 100 ms a token against 30 ms.'],
  [{ check: lost }, 'The GPU was lost.'],
  [{ open: lost }, 'The GPU was lost.'],
])('loads on the CPU, and says why: %#', async (fields, fallbackReason) => {
  const { sequence, placement, gpu } = await start(fields);
  expect((await sequence.append([1, 2]))[0]).toBe(3);
  expect(placement()).toEqual({ device: 'wasm', fallbackReason });
  expect(gpu.run).not.toHaveBeenCalled();
});

test.each([
  [lost, 'The GPU was lost.'],
  [async () => new Float32Array(100).fill(NaN, 7, 8), 'The GPU gave logits that are not numbers.'],
  [async () => new Float32Array(100).fill(Infinity, 99), 'The GPU gave logits that are not numbers.'],
])('goes on from where a GPU failed: %#', async (fault, fallbackReason) => {
  const { sequence, placement, gpu, cpu } = await start();
  await sequence.append([1, 2, 3, 4, 5]);
  gpu.run.mockImplementation(fault);
  expect((await sequence.append([6]))[0]).toBe(21);
  expect(placement()).toEqual({ device: 'wasm', fallbackReason });
  expect(gpu.dispose).toHaveBeenCalled();

  cpu.run.mockRejectedValueOnce(new Error('Trap'));
  await expect(sequence.append([7])).rejects.toMatchObject({ code: 'inference_failed' });
  await sequence.dispose();
  expect(cpu.dispose).toHaveBeenCalled();
});

test.each([
  [{ insistsOnGpu: true }, "with device: 'wasm'"],
  [{ fitsCpu: false }, 'choose a smaller one'],
  [{ insistsOnGpu: true, fitsCpu: false }, 'choose a smaller one'],
])('with %j a bad GPU is refused, with advice that works', async (fields, advice) => {
  const message = expect.stringContaining(advice);
  await expect(start({ ...fields, check: async () => WRONG })).rejects.toMatchObject({
    code: 'device_unsupported',
    message,
  });
  const { sequence, gpu, openCpu } = await start(fields);
  gpu.run.mockImplementation(lost);
  await expect(sequence.append([1])).rejects.toMatchObject({ code: 'inference_failed', message });
  expect(openCpu).not.toHaveBeenCalled();
});

test('blames the GPU neither for a damaged model nor for an abort', async () => {
  const damage = new EngineError('model_damaged', 'A scale is not a number.');
  await expect(start({ open: () => Promise.reject(damage) })).rejects.toBe(damage);
  await expect(start({ check: lost, signal: AbortSignal.abort('enough') })).rejects.toBe('enough');
});
