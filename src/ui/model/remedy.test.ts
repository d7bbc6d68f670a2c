import { expect, test } from 'vitest';
import { catalogue, modelsFor, TEST_MODEL } from '../../hub/catalogue.ts';
import { gpuRefusal } from '../../model/load/place.ts';
import { describeModel } from './choices.ts';
import { remedyFor } from './remedy.ts';

const onCpu = modelsFor({}).map(({ id }) => describeModel(id));
const usual = onCpu[0].id;
const remedy = (id, phase, code, options = {}) =>
  remedyFor({ phase, code }, describeModel(id), {
    onCpu,
    device: undefined,
    isOnline: true,
    ...options,
  });

test.each([
  ['unavailable', 'download_failed'],
  ['unavailable', 'device_unsupported'],
  ['unavailable', 'worker_failed'],
  ['failed', 'inference_failed'],
  ['failed', 'worker_failed'],
])("web-llm's failure (%s, %s) offers our runtime", (phase, code) => {
  expect(remedy('Qwen3-0.6B', phase, code)).toEqual({
    label: 'Try SmolLM2 360M · 726 MB without web-llm',
    model: usual,
  });
});

test('a fault of the request offers nothing', () => {
  expect(remedy('Qwen3-0.6B', 'failed', 'prompt_too_long')).toBeUndefined();
  expect(remedy(usual, 'failed', 'prompt_too_long', { device: 'webgpu' })).toBeUndefined();
});

test('a chosen GPU that fails offers the CPU', () => {
  const chosen = { device: 'webgpu' };
  expect(remedy('me/tuned', 'failed', 'inference_failed', chosen)).toMatchObject({
    model: 'me/tuned',
    device: 'wasm',
  });
  expect(remedy('Qwen3-4B', 'unavailable', 'device_unsupported', chosen)).toMatchObject({
    model: usual,
    device: 'wasm',
  });
});

test.each([
  [true, 'me/tuned'],
  [false, usual],
])('when the engine says that fitting the CPU is %s, %s is offered', (fitsCpu, model) => {
  const { code, path } = gpuRefusal('The GPU was lost.', fitsCpu);
  const options = { onCpu, device: 'webgpu', isOnline: true };
  const offered = remedyFor({ phase: 'unavailable', code, path }, describeModel('me/tuned'), options);
  expect(offered).toMatchObject({ model, device: 'wasm' });
});

test('offline, only a stored model is offered', () => {
  expect(remedy(usual, 'unavailable', 'download_failed', { isOnline: false })).toBeUndefined();
  const stored = [onCpu[0], describeModel(TEST_MODEL, { stored: { state: 'whole', storedBytes: 1 } })];
  expect(remedy('me/tuned', 'unavailable', 'download_failed', { isOnline: false, onCpu: stored }).model).toBe(
    TEST_MODEL,
  );
});

test.each([...catalogue.map(({ id }) => id), 'me/tuned'])('remedies from %s never repeat a try', (first) => {
  const tried = [];
  let next = { model: first, device: 'webgpu' };
  while (next) {
    const { model, device } = next;
    expect(tried).not.toContainEqual([model, device]);
    tried.push([model, device]);
    const offered = remedy(model, 'unavailable', 'device_unsupported', { device });
    next = offered && { model: offered.model, device: offered.device ?? device };
  }
  expect(tried.at(-1)).toEqual([TEST_MODEL, 'wasm']);
});
