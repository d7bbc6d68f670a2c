import { Template } from '@huggingface/jinja';
import { MLCEngine } from '@mlc-ai/web-llm';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { catalogue } from '../../models/catalogue.ts';
import { scratchCache, serveFiles } from '../testing/scratch.ts';
import { tinyTokenizerJson } from '../testing/tiny-tokenizer.ts';
import { openModel } from './open-model.ts';

// The engine needs a GPU, so a double stands in for it. The list of models is the real package's.
vi.mock('@mlc-ai/web-llm', async (original) => ({ ...(await original()), MLCEngine: vi.fn() }));

const json = (value) => Buffer.from(JSON.stringify(value));
let hub, engine, config, cached;

beforeEach(async () => {
  await scratchCache();
  hub = await serveFiles(
    new Map([
      ['mlc-chat-config.json', json({ vocab_size: 3, context_window_size: 8192 })],
      ['tokenizer.json', json(tinyTokenizerJson())],
    ]),
  );
  engine = {
    reload: vi.fn(async () => undefined),
    unload: vi.fn(async () => undefined),
    forwardTokensAndSample: vi.fn(async (tokens) => {
      const [processor] = config.logitProcessorRegistry.values();
      const logits = Float32Array.of(tokens.length, 0, 0);
      expect(processor.processLogits(logits)).toBe(logits);
    }),
  };
  MLCEngine.mockImplementation(function (given) {
    config = given;
    return engine;
  });
  cached = new Map();
  const match = async (url) => (cached.has(url) ? new Response(cached.get(url)) : undefined);
  const keys = async () => [...cached.keys()].map((url) => ({ url }));
  vi.stubGlobal('caches', {
    match,
    open: async () => ({ match, keys, delete: (url) => cached.delete(url) }),
  });
});
afterEach(() => void vi.unstubAllGlobals());

const base = () => `${hub.origin}/mlc-ai/Qwen3-0.6B-q4f32_1-MLC/resolve/main/`;
const open = (options, gpu, id = 'Qwen3-0.6B') =>
  openModel(id, { gpu: { suitsWebLlm: true, shaderF16: false, ...gpu } }, { hub: hub.origin, ...options });

test.each(catalogue.filter(({ runtime }) => runtime === 'web-llm'))(
  '$id suits either GPU',
  async ({ id }) => {
    for (const [shaderF16, variant] of [
      [true, 'q4f16_1'],
      [false, 'q4f32_1'],
    ]) {
      await open({}, { shaderF16 }, id);
      expect(config.appConfig.model_list).toMatchObject([
        {
          model: `${hub.origin}/mlc-ai/${id}-${variant}-MLC/resolve/main/`,
          model_lib: expect.stringMatching(`^https://.*/${id}-${variant}`),
        },
      ]);
    }
  },
);

test('refuses a weak GPU before any download', async () => {
  await expect(open({}, { suitsWebLlm: false })).rejects.toMatchObject({ code: 'device_unsupported' });
  expect(hub.requests).toEqual([]);
});

test('gives the logits of plain arrays, marking batches as prefill', async () => {
  const { backend } = await open({ contextSize: 100 });
  expect(engine.reload.mock.calls[0][1]).toMatchObject({ context_window_size: 100, presence_penalty: 0 });
  expect(await backend.forward(Int32Array.of(1, 2))).toEqual(Float32Array.of(2, 0, 0));
  expect(await backend.forward([1])).toEqual(Float32Array.of(1, 0, 0));
  expect(engine.forwardTokensAndSample.mock.calls).toEqual([
    [[1, 2], true],
    [[1], false],
  ]);

  engine.forwardTokensAndSample.mockResolvedValueOnce(0);
  await expect(backend.forward([1])).rejects.toThrow('no logits');
  engine.forwardTokensAndSample.mockRejectedValueOnce({ name: 'ModelNotLoadedError' });
  await expect(backend.forward([1])).rejects.toThrow('The GPU was lost');
});

test("takes the tokenizer from web-llm's cache, and supplies stops and a template", async () => {
  cached.set(`${base()}tokenizer.json`, json(tinyTokenizerJson()));
  const { endTokens, tokenizerConfig } = await open();
  expect(hub.requests.filter(({ path }) => path.endsWith('tokenizer.json'))).toEqual([]);
  expect(endTokens).toEqual([267, 269]);

  const template = new Template(tokenizerConfig.chat_template);
  const chat = { messages: [{ role: 'user', content: 'Hi' }], add_generation_prompt: true };
  const prompt = '<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n';
  expect(template.render({ ...chat, enable_thinking: true })).toBe(prompt);
  expect(template.render({ ...chat, enable_thinking: false })).toBe(`${prompt}<think>\n\n</think>\n\n`);
});

test('reports the download once, though web-llm counts three times', async () => {
  engine.reload.mockImplementation(async () => {
    for (const text of [
      'Fetching param cache[1/2]',
      'Loading model from cache',
      'Loading GPU shader modules',
    ]) {
      config.initProgressCallback({ progress: 0.5, text });
    }
  });
  const onProgress = vi.fn();
  await open({ onProgress });
  expect(onProgress.mock.calls.flat()).toEqual([
    { phase: 'download', loadedBytes: 175e6, totalBytes: 350e6 },
    { phase: 'prepare', loadedBytes: 0, totalBytes: 0 },
  ]);
});

test('an abort rejects at once, stops later steps and unloads what they loaded', async () => {
  const controller = new AbortController();
  let finishLoading;
  engine.reload.mockImplementation(() => {
    queueMicrotask(() => controller.abort('enough'));
    return new Promise((resolve) => (finishLoading = resolve));
  });
  await expect(open({ signal: controller.signal })).rejects.toBe('enough');
  expect(engine.unload).toHaveBeenCalledTimes(1);
  expect(() => config.initProgressCallback({ progress: 0, text: 'Start to fetch params' })).toThrow();
  finishLoading();
  await vi.waitFor(() => expect(engine.unload).toHaveBeenCalledTimes(2));
});

test.each([
  [new DOMException('No room', 'QuotaExceededError'), 'storage_failed'],
  [new TypeError('Failed to fetch'), 'download_failed'],
  [new Error('Unable to find a compatible GPU.'), 'device_unsupported'],
  [{ name: 'DeviceLostError', message: 'Lost' }, 'device_unsupported'],
  ['a bare string', 'inference_failed'],
])('types the load failure %s', async (error, code) => {
  engine.reload.mockRejectedValue(error);
  await expect(open()).rejects.toMatchObject({ code, cause: error });
  expect(engine.unload).toHaveBeenCalled();
});

test("evicts this model's damaged files after a failure, and no others", async () => {
  const records = ['whole.bin', 'short.bin'].map((dataPath) => ({ dataPath, nbytes: 4 }));
  cached.set(`${base()}tensor-cache.json`, json({ records })).set(`${base()}whole.bin`, '1234');
  cached.set(`${hub.origin}/another/page`, '<html>');
  const sound = [...cached.keys()];
  cached.set(`${base()}short.bin`, '12').set(`${base()}tokenizer.json`, '<!DOCTYPE html>');
  engine.reload.mockRejectedValue(new Error('Program terminated with exit(1)'));
  await expect(open()).rejects.toMatchObject({ code: 'model_damaged' });
  expect([...cached.keys()]).toEqual(sound);
});
