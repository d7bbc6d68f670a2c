import { expect, test } from 'vitest';
import { describeReadiness } from './readiness.ts';
import { runtimesFor } from './runtimes.ts';

const files = (changes) => ({
  files: { runtimes: ['onnx-wasm'], missing: [], isStoring: false, ...changes },
});
const model = (state, missing = [], obstacle = undefined) => ({
  model: { name: 'Tiny', stored: { state, missing }, obstacle },
});
const whole = {
  install: 'installed',
  runtimes: ['onnx-wasm'],
  canStoreModels: true,
  ...files(),
  ...model('whole'),
};
const wasm = { name: 'ort.wasm', runtime: 'onnx-wasm' };

test("another model's missing runtime does not count against this one", () => {
  const missing = [{ name: 'web-llm.js', runtime: 'web-llm' }];
  expect(describeReadiness({ ...whole, ...files({ missing }) }).title).toBe('Ready offline');
});

test.each([
  [{ install: 'unsupported' }, 'no service worker. Everything works while'],
  [{ install: 'insecure', canStoreModels: false }, 'models on the CPU still work'],
  [{ install: 'installing', files: undefined }, 'Preparing'],
  [{ canStoreModels: false }, 'cannot keep a model'],
  [files({ missing: [{ name: 'check.js' }] }), 'The page lacks check.js.'],
  [files({ missing: [wasm], fault: 'Quota exceeded' }), 'The runtime lacks ort.wasm (Quota exceeded).'],
  [files({ missing: [wasm], isStoring: true }), 'Storing the runtime'],
  [files({ runtimes: [] }), 'Storing the runtime'],
  [model('none'), 'download Tiny'],
  [model('partly', [...'abcde']), 'Tiny lacks a, b, c and 2 more.'],
  [model('whole', [], 'Needs a GPU'), 'cannot run on this device'],
])('%j is not ready offline, and says why', (change, words) => {
  const { tone, title, detail } = describeReadiness({ ...whole, ...change });
  expect(tone).not.toBe('ok');
  expect(`${title} ${detail}`).toContain(words);
});

test.each([
  [{}, undefined, ['onnx-wasm']],
  [{ gpu: { software: true } }, undefined, ['onnx-wasm']],
  [{ gpu: { software: true } }, 'webgpu', ['onnx-wasm', 'onnx-webgpu']],
  [{ gpu: { software: false } }, undefined, ['onnx-wasm', 'onnx-webgpu']],
  [{ gpu: { software: false } }, 'wasm', ['onnx-wasm']],
])('a checkpoint on %j with the device %s needs %j', (device, wanted, runtimes) => {
  expect(runtimesFor('onnx', device, wanted)).toEqual(runtimes);
});
