import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { createEngine } from '../../engine/index.ts';
import { EngineError } from '../../request/engine-error.ts';
import { openCpuRunner } from '../cpu/open-runner.ts';
import { runDeviceTest } from '../device-test/run-device-test.ts';
import { scratchFolder } from '../testing/scratch.ts';
import { writeTinyCheckpoint } from '../testing/tiny-checkpoint.ts';

// The CPU's kernels stand in for a GPU, which can then fail at a chosen moment.
const fake = vi.hoisted(() => ({}));
vi.mock('#machine', async (original) => ({
  ...(await original()),
  accessGpu: async (wanted) => (wanted === 'wasm' ? {} : fake.access),
}));
vi.mock('../webgpu/check.ts', () => ({ checkGpu: () => fake.check() }));
vi.mock('../webgpu/open-runner.ts', () => ({
  async openGpuRunner(program, options) {
    const runner = await openCpuRunner(program, options);
    const lose = () => Promise.reject(new Error('The GPU was lost'));
    const run = (pass) => (fake.passesLeft-- > 0 ? runner.run(pass) : lose());
    return { batchSize: runner.batchSize, run, dispose: () => runner.dispose() };
  },
}));

const SOUND = { gpuPassMs: 1, cpuPassMs: 2 };
const WRONG = { ...SOUND, wrong: "The GPU's results differ." };
const REQUEST = { prompt: 'Hi', temperature: 0, ignoreEos: true, maxTokens: 12, nProbs: 0 };

function gpuOf(vendor) {
  const adapter = {
    info: { vendor },
    limits: { maxBufferSize: 1e9, maxStorageBufferBindingSize: 1e9 },
    features: new Set(),
  };
  return { gpu: { requestAdapter: async () => adapter } };
}

beforeEach(
  () => void Object.assign(fake, { access: gpuOf('acme'), check: async () => SOUND, passesLeft: Infinity }),
);

async function open(device) {
  const engine = await createEngine({ model: await writeTinyCheckpoint(await scratchFolder()), device });
  onTestFinished(() => engine.dispose());
  return engine;
}

const idsFrom = async (engine) => (await engine.generate(REQUEST)).tokens.map(({ id }) => id);

test('a GPU that is lost in the middle of an answer changes nothing in it', async () => {
  const engine = await open();
  expect(engine.model.device).toBe('webgpu');
  fake.passesLeft = 6;
  expect(await idsFrom(engine)).toEqual(await idsFrom(await open('wasm')));
  expect(engine.model).toMatchObject({ device: 'wasm', fallbackReason: 'The GPU was lost.' });
});

test.each([
  [{}, undefined],
  [{ check: async () => WRONG }, WRONG.wrong],
  [{ check: () => Promise.reject(new EngineError('download_failed', 'No kernels.')) }, 'No kernels.'],
  [{ access: gpuOf('SwiftShader') }, 'This machine has no hardware GPU.'],
  [{ access: { fault: 'Install Dawn.' } }, 'Install Dawn.'],
])("the device 'native' always loads, and says why that is not on a GPU: %#", async (fields, reason) => {
  Object.assign(fake, fields);
  const { model } = await open('native');
  expect([model.device, model.fallbackReason]).toEqual(['native', reason]);
});

test.each([
  [{}, /^The GPU gives right results/, /GPU speed: writes a token in [\d.]+ ms/],
  [{ check: async () => WRONG }, /differ\. Models run on the CPU/, /GPU check: The GPU's results differ/],
  [{ passesLeft: 0 }, /failed the test\. Models run on the CPU/, /GPU fault: The GPU was lost/],
  [{ access: {} }, /not available here\. Models run on the CPU/, /GPU: none/],
])(
  "the device test gives a verdict, and its grounds beside the CPU's speed: %#",
  async (fields, verdict, grounds) => {
    Object.assign(fake, fields);
    const result = await runDeviceTest();
    expect(result.verdict).toMatch(verdict);
    expect(result.report).toMatch(grounds);
    expect(result.report).toMatch(/CPU speed: writes a token in [\d.]+ ms/);
  },
);
