import os from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readArchitecture } from './architecture.ts';
import { choosePlacement } from './placement.ts';

const qwen3 = (hidden, layers) =>
  readArchitecture({
    model_type: 'qwen3',
    vocab_size: 151936,
    hidden_size: hidden,
    intermediate_size: 3 * hidden,
    num_hidden_layers: layers,
    num_attention_heads: 16,
    num_key_value_heads: 8,
  });
const [small, medium, large, huge] = [qwen3(512, 8), qwen3(1024, 28), qwen3(2048, 28), qwen3(4096, 36)];
const withGpu = (gpu) => ({ gpu: { software: false, maxBindingBytes: 2 ** 31, ...gpu } });

test.each([
  ['no GPU', small, {}, undefined, 'wasm', false],
  ['a software adapter', small, withGpu({ software: true }), undefined, 'wasm', false],
  ['a software adapter, asked for', small, withGpu({ software: true }), 'webgpu', 'webgpu', false],
  ['a GPU', small, withGpu(), undefined, 'webgpu', false],
  ['a GPU, declined', small, withGpu(), 'wasm', 'wasm', false],
  ['a GPU with small buffers', small, withGpu({ maxBindingBytes: 2 ** 27 }), undefined, 'webgpu', true],
  [
    'a GPU that cannot bind the head',
    medium,
    withGpu({ maxBindingBytes: 2 ** 27 }),
    undefined,
    'wasm',
    false,
  ],
  ['a GPU and a large model', large, withGpu(), undefined, 'webgpu', true],
])('places a checkpoint given %s', (_, model, host, wanted, device, quantised) => {
  expect(choosePlacement(model, host, wanted)).toEqual({ device, quantised });
});

test('refuses what the device cannot run', () => {
  expect(() => choosePlacement(large, {})).toThrow(/too large.*1720 million/);
  expect(() => choosePlacement(huge, withGpu())).toThrow('too large');
  expect(() => choosePlacement(small, {}, 'webgpu')).toThrow('WebGPU is not available');
});

test('limits the native runtime by memory alone', () => {
  const memory = vi.spyOn(os, 'totalmem').mockReturnValue(16e9);
  const containerLimit = vi.spyOn(process, 'constrainedMemory').mockReturnValue(0);
  onTestFinished(() => [memory, containerLimit].forEach((spy) => spy.mockRestore()));
  expect(choosePlacement(large, {}, 'native')).toEqual({ device: 'native', quantised: false });
  containerLimit.mockReturnValue(8e9);
  expect(() => choosePlacement(large, {}, 'native')).toThrow(/13\.8 GB.*8\.0 GB/);
});
