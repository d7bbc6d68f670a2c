import { afterEach, expect, test, vi } from 'vitest';
import { changed, randomWeights } from '../testing/models/outline.ts';
import { PUBLISHED_MODELS } from '../testing/models/published-models.ts';
import { planFor } from './plan.ts';

vi.mock('#machine', () => import('./machine.ts'));
afterEach(() => void vi.unstubAllGlobals());

const GPU = { gpu: { software: false } };
const PHONE = { phone: true };

function plan(name, type, device, { deviceMemory, ...options } = {}) {
  vi.stubGlobal('navigator', { deviceMemory });
  return planFor(randomWeights(changed(PUBLISHED_MODELS[name][0], { types: [type] })), device, options);
}

test.each([
  ['a desktop', {}, {}, 4096],
  ['a phone', PHONE, {}, 2048],
  ['a phone with little memory', PHONE, { deviceMemory: 2.6 }, 1024],
  ['a phone whose user asks for more', PHONE, { contextSize: 3000 }, 3000],
])('the context on %s', (_, device, options, contextSize) => {
  expect(plan('Qwen3-0.6B', 'Q8_0', device, options)).toMatchObject({ contextSize, fitsCpu: true });
});

test.each([
  [GPU, undefined, { triesGpu: true, insistsOnGpu: false }],
  [GPU, 'native', { triesGpu: true, insistsOnGpu: false }],
  [GPU, 'wasm', { triesGpu: false }],
  [{ gpu: { software: true } }, undefined, { triesGpu: false }],
  [{ gpu: { software: true } }, 'webgpu', { triesGpu: true, insistsOnGpu: true }],
])('on %j, the device %s', (device, wanted, expected) => {
  expect(plan('Qwen3-0.6B', 'Q8_0', device, { device: wanted })).toMatchObject(expected);
});

test("a desktop's GPU takes a model that the CPU could not take over, and a phone's does not", () => {
  expect(plan('gemma-3-27b', 'Q4_0', GPU)).toMatchObject({ triesGpu: true, fitsCpu: false });
  expect(() => plan('gemma-3-27b', 'Q4_0', GPU, { device: 'wasm' })).toThrow('too large');
  expect(() => plan('SmolLM3-3B', 'Q4_0', { ...GPU, ...PHONE })).toThrow('too large');
});

test.each([
  ['Qwen3-0.6B', 'Q8_0', { contextSize: 30_000 }, /Choose a smaller context\.$/],
  ['SmolLM3-3B', 'Q4_0', { contextSize: 30_000 }, /Choose a smaller model, or a GGUF/],
  ['Llama-3.2-1B', 'BF16', { weights: 'exact' }, /Leave out weights: 'exact'/],
])('a phone refuses %s in %s with %j, and advises what can help', (name, type, options, advice) => {
  expect(() => plan(name, type, PHONE, options)).toThrow(advice);
});
