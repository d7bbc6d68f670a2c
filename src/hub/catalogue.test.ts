import { afterEach, expect, test, vi } from 'vitest';
import { modelsFor, TEST_MODEL } from './catalogue.ts';
import { probeDevice } from './device.ts';

afterEach(() => void vi.unstubAllGlobals());

const adapter = (info, limits) => async () => ({
  info: { vendor: 'acme', ...info },
  features: new Set(),
  limits: {
    maxBufferSize: 2 ** 30,
    maxStorageBufferBindingSize: 2 ** 30,
    maxComputeWorkgroupStorageSize: 2 ** 15,
    maxStorageBuffersPerShaderStage: 10,
    ...limits,
  },
});

const OWN_RUNTIME = [
  'HuggingFaceTB/SmolLM2-360M-Instruct',
  TEST_MODEL,
  'Qwen/Qwen3-0.6B-GGUF:Q8_0',
  'ggml-org/gemma-3-1b-it-GGUF:Q4_K_M',
  'ggml-org/Qwen3-1.7B-GGUF:Q4_K_M',
  'HuggingFaceTB/SmolLM2-1.7B-Instruct',
];

async function offeredWith(requestAdapter, userAgent = 'Mozilla/5.0 (X11; Linux x86_64)') {
  vi.stubGlobal('navigator', { userAgent, gpu: requestAdapter && { requestAdapter } });
  return modelsFor(await probeDevice()).map(({ id }) => id);
}

test('a hardware GPU gets web-llm first, then ever smaller models', async () => {
  expect((await offeredWith(adapter())).slice(0, 4)).toEqual([
    'Qwen3-1.7B',
    'Qwen3-0.6B',
    'HuggingFaceTB/SmolLM2-360M-Instruct',
    TEST_MODEL,
  ]);
});

test('a GPU that binds less than 1 GiB gets only the web-llm model that fits 128 MiB', async () => {
  expect(await offeredWith(adapter({}, { maxStorageBufferBindingSize: 2 ** 29 }))).toEqual([
    'Qwen3-0.6B',
    ...OWN_RUNTIME,
  ]);
});

test.each(['Mozilla/5.0 (iPhone; CPU iPhone OS 26_0 like Mac OS X)', 'Mozilla/5.0 (Linux; Android 15; K)'])(
  'a phone is offered only what its tab holds, whatever its GPU claims: %s',
  async (userAgent) => {
    expect(await offeredWith(adapter(), userAgent)).toEqual(OWN_RUNTIME.slice(0, 4));
  },
);

test.each([
  ['no WebGPU', undefined],
  ['no adapter', async () => null],
  ['a failing request', () => Promise.reject(new Error('blocked'))],
  ['a fallback adapter', adapter({ isFallbackAdapter: true })],
  ['an emulator known by name', adapter({ architecture: 'swiftshader' })],
  ['low limits', adapter({}, { maxStorageBuffersPerShaderStage: 8 })],
])('a device with %s gets no web-llm model', async (_, requestAdapter) => {
  expect(await offeredWith(requestAdapter)).toEqual(OWN_RUNTIME);
});
