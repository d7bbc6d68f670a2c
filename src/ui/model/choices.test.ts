import { expect, test } from 'vitest';
import { TEST_MODEL } from '../../hub/catalogue.ts';
import { describeModel, noticeFor } from './choices.ts';

test('a catalogue model shows its size, and an estimate says so', () => {
  expect(describeModel(TEST_MODEL).label).toBe('SmolLM2 135M · 271 MB');
  expect(describeModel('Qwen3-4B').label).toBe('Qwen3 4B · about 2.3 GB');
});

const stored = (state, storedBytes) => ({ state, storedBytes, stored: [], missing: [] });
const space = { usedBytes: 0, freeBytes: 100e6, persistent: false };

test.each([
  [TEST_MODEL, {}, 'Run downloads SmolLM2 135M (271 MB) once.'],
  [TEST_MODEL, { stored: stored('whole', 271e6), space }, undefined],
  [
    TEST_MODEL,
    { stored: stored('partly', 200e6), space },
    'Run downloads the rest of SmolLM2 135M (271 MB).',
  ],
  [TEST_MODEL, { space }, expect.stringContaining('Needs 271 MB of storage, and 100 MB is free')],
  [TEST_MODEL, { space: 'none' }, expect.stringContaining('not kept')],
  ['Qwen3-4B', { device: {} }, expect.stringContaining('WebGPU is not available')],
  ['Qwen3-4B', { device: { gpu: { suitsWebLlm: false } } }, expect.stringContaining('limits too low')],
  [
    'Qwen3-4B',
    { device: { gpu: { suitsWebLlm: true, maxBindingBytes: 2 ** 27 } } },
    expect.stringContaining('buffers too small'),
  ],
  ['file:a.gguf', { device: {}, space }, 'a.gguf is not stored whole yet.'],
  ['me/fine-tune', { device: {}, space }, 'Run downloads this model once. Its size shows as it starts.'],
])('the notice for %s in %j', (id, circumstances, notice) => {
  expect(noticeFor(describeModel(id, circumstances), circumstances.space !== 'none')).toEqual(notice);
});

test('a web-llm model cannot run while the CPU is chosen', () => {
  const device = { gpu: { suitsWebLlm: true, maxBindingBytes: 2 ** 31 } };
  expect(describeModel('Qwen3-0.6B', { device }).obstacle).toBeUndefined();
  expect(describeModel('Qwen3-0.6B', { device, wanted: 'wasm' }).obstacle).toContain('the CPU is chosen');
});
