import { Template } from '@huggingface/jinja';
import { hasModelInCache, MLCEngine, prebuiltAppConfig } from '@mlc-ai/web-llm';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { catalogue } from '../../hub/catalogue.ts';
import { deleteModel, inspectModel } from '../formats/stored-models.ts';
import { stubCaches } from '../testing/fake-caches.ts';
import { scratchCache, serveFiles } from '../testing/scratch.ts';
import { EMPTY_WASM, TINY_MLC_LIBRARY, tinyMlcModel } from '../testing/tiny-mlc-model.ts';
import { openModel } from './open-model.ts';

// The engine needs a GPU, so a double stands in for it. The list of models is the real package's.
vi.mock('@mlc-ai/web-llm', async (original) => ({ ...(await original()), MLCEngine: vi.fn() }));

let files, hub, engine, config;

beforeEach(async () => {
  await scratchCache();
  stubCaches();
  files = tinyMlcModel();
  hub = await serveFiles(files);
  engine = {
    reload: vi.fn(async () => undefined),
    resetChat: vi.fn(async () => undefined),
    unload: vi.fn(async () => undefined),
    forwardTokensAndSample: vi.fn(async (tokens) => {
      const [processor] = config.logitProcessorRegistry.values();
      const logits = Float32Array.of(tokens.at(-1), 0, 0);
      expect(processor.processLogits(logits)).toEqual(new Float32Array(3));
    }),
  };
  MLCEngine.mockImplementation(function (given) {
    config = given;
    return engine;
  });
});
afterEach(() => void vi.unstubAllGlobals());

const gpu = { suitsWebLlm: true, shaderF16: false };
const open = (options, features, id = 'Qwen3-0.6B') =>
  openModel(id, { gpu: { ...gpu, ...features } }, { hub: hub.origin, ...options });
const inspect = (id = 'Qwen3-0.6B') => inspectModel(id, { gpu }, { hub: hub.origin });
const weightRequests = () => hub.requests.filter(({ path }) => path.endsWith('.bin'));
const put = async (cache, url, bytes) => (await caches.open(cache)).put(url, new Response(bytes));
const prebuilt = (name) => prebuiltAppConfig.model_list.find(({ model_id }) => model_id === name);

test.each(catalogue.filter(({ runtime }) => runtime === 'web-llm'))(
  "$id suits either GPU, with web-llm's own library",
  async ({ id }) => {
    for (const quantization of ['q4f16_1', 'q4f32_1']) {
      const { model_id, model_lib } = prebuilt(`${id}-${quantization}-MLC`);
      await put('webllm/wasm', model_lib, EMPTY_WASM);
      files.set('mlc-chat-config.json', tinyMlcModel({ quantization }).get('mlc-chat-config.json'));
      await open({}, { shaderF16: quantization === 'q4f16_1' }, id);
      expect(config.appConfig.model_list).toMatchObject([
        { model: `${hub.origin}/mlc-ai/${model_id}/resolve/main/`, model_lib },
      ]);
    }
  },
);

test("a fine-tune on one's own host is put where web-llm looks, opens offline, and can be deleted", async () => {
  const id = `${hub.origin}/tuned/`;
  await open({}, {}, id);
  const [record] = config.appConfig.model_list;
  expect(await hasModelInCache(id, config.appConfig)).toBe(true);
  expect(await caches.match(record.model_lib, { cacheName: 'webllm/wasm' })).toBeDefined();
  expect(
    await caches.match(`${record.model}mlc-chat-config.json`, { cacheName: 'webllm/config' }),
  ).toBeDefined();
  expect(await inspect(id)).toMatchObject({
    state: 'whole',
    stored: expect.arrayContaining([...files.keys()]),
  });

  hub.stop();
  await open({}, {}, id);
  await deleteModel(id, { gpu }, {});
  expect(await hasModelInCache(id, config.appConfig)).toBe(false);
  expect(await caches.match(record.model_lib, { cacheName: 'webllm/wasm' })).toBeUndefined();
  expect(await inspect(id)).toMatchObject({ state: 'none' });
});

test('what web-llm itself downloaded counts as stored, and only the rest is fetched', async () => {
  const base = `${hub.origin}/mlc-ai/Qwen3-0.6B-q4f32_1-MLC/resolve/main/`;
  await put('webllm/wasm', prebuilt('Qwen3-0.6B-q4f32_1-MLC').model_lib, EMPTY_WASM);
  for (const name of ['tensor-cache.json', 'tokenizer.json', 'params_shard_0.bin']) {
    await put('webllm/model', base + name, files.get(name));
  }
  expect(await inspect()).toMatchObject({
    state: 'partly',
    missing: expect.arrayContaining(['params_shard_1.bin']),
  });
  await open();
  expect(weightRequests()).toMatchObject([{ path: expect.stringMatching(/shard_1/) }]);
  expect(await inspect()).toMatchObject({ state: 'whole', missing: [] });
});

test('an older conversion, whose index has another name, opens', async () => {
  files.set('ndarray-cache.json', files.get('tensor-cache.json')).delete('tensor-cache.json');
  await open({}, {}, 'me/tuned-MLC');
  expect(await hasModelInCache('me/tuned-MLC', config.appConfig)).toBe(true);
});

test.each([
  [{ quantization: 'q4f16_1' }, 'device_unsupported', 'q4f32_1 build'],
  [{ quantization: 'q3f16_1' }, 'model_unsupported', 'quantised as q3f16_1'],
  [{ model_type: 'gemma2' }, 'model_unsupported', 'gemma2 28 1024'],
])('refuses %j before the weights', async (changes, code, words) => {
  files.set('mlc-chat-config.json', tinyMlcModel(changes).get('mlc-chat-config.json'));
  await expect(open({}, {}, 'me/tuned')).rejects.toMatchObject({
    code,
    message: expect.stringContaining(words),
  });
  expect(weightRequests()).toEqual([]);
});

test('refuses weights that would not fit together, before fetching any', async () => {
  files.set(
    'tensor-cache.json',
    JSON.stringify({ records: [{ dataPath: 'params_shard_0.bin', nbytes: 1e15 }] }),
  );
  await expect(open()).rejects.toMatchObject({ code: 'storage_failed' });
  expect(weightRequests()).toEqual([]);
});

test.each([
  { nbytes: 155e6, dtype: 'uint32', format: 'f32-to-bf16' },
  { nbytes: 77.5e6, dtype: 'float32', format: 'f32-to-bf16' },
])('refuses the tensor %j before the weights, unless the GPU binds 1 GiB', async (tensor) => {
  const records = [{ dataPath: 'params_shard_0.bin', nbytes: 64, records: [{ nbytes: 4 }, tensor] }];
  files.set('tensor-cache.json', JSON.stringify({ records }));
  await expect(open({}, { maxBindingBytes: 2 ** 29 }, 'me/tuned')).rejects.toMatchObject({
    code: 'device_unsupported',
    message: expect.stringContaining('155 MB'),
  });
  expect(weightRequests()).toEqual([]);
  await open({}, { maxBindingBytes: 2 ** 30 }, 'me/tuned');
});

test('refuses a weak GPU, or the CPU, before any download', async () => {
  await expect(open({ device: 'wasm' })).rejects.toThrow('only on WebGPU');
  await expect(open({}, { suitsWebLlm: false })).rejects.toMatchObject({ code: 'device_unsupported' });
  expect(hub.requests).toEqual([]);
});

test('gives the logits of plain arrays, marking batches as prefill', async () => {
  const { sequence } = await open({ contextSize: 100 });
  expect(engine.reload.mock.calls[0][1]).toMatchObject({
    context_window_size: 100,
    sliding_window_size: -1,
    tokenizer_files: ['tokenizer.json'],
    presence_penalty: 0,
  });
  engine.forwardTokensAndSample.mockClear();
  expect(await sequence.append([1, 2])).toEqual(Float32Array.of(2, 0, 0));
  expect(await sequence.append([1])).toEqual(Float32Array.of(1, 0, 0));
  expect(engine.forwardTokensAndSample.mock.calls).toEqual([
    [[1, 2], true],
    [[1], false],
  ]);

  engine.forwardTokensAndSample.mockResolvedValueOnce(0);
  await expect(sequence.append([1])).rejects.toThrow('no logits');
});

test.each([
  ['q4f16_1', 64],
  ['q4f32_1', 1],
])('with batches that are 3%% off, %s reads %i tokens a pass', async (quantization, batchSize) => {
  files.set('mlc-chat-config.json', tinyMlcModel({ quantization }).get('mlc-chat-config.json'));
  await put('webllm/wasm', prebuilt(`Qwen3-0.6B-${quantization}-MLC`).model_lib, EMPTY_WASM);
  engine.forwardTokensAndSample.mockImplementation(async (tokens) => {
    const [processor] = config.logitProcessorRegistry.values();
    processor.processLogits(Float32Array.of(0, tokens.length > 1 ? 53 : 50, 100));
  });
  const { sequence } = await open({}, { shaderF16: quantization === 'q4f16_1' });
  expect(sequence.passesFor(64)).toBe(64 / batchSize);
});

test('supplies stops and a template', async () => {
  const { endTokens, tokenizerConfig } = await open();
  expect(endTokens).toEqual([267, 269]);

  const template = new Template(tokenizerConfig.chat_template);
  const chat = { messages: [{ role: 'user', content: 'Hi' }], add_generation_prompt: true };
  const prompt = '<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n';
  expect(template.render({ ...chat, enable_thinking: true })).toBe(prompt);
  expect(template.render({ ...chat, enable_thinking: false })).toBe(`${prompt}<think>\n\n</think>\n\n`);
});

test('reports the download in bytes, then the preparation, and a check only the first time', async () => {
  const onProgress = vi.fn();
  await open({ onProgress });
  const totalBytes = files.get('tokenizer.json').length + 2 * files.get('params_shard_0.bin').length;
  expect(onProgress.mock.calls.flat().slice(-3)).toEqual([
    { phase: 'download', loadedBytes: totalBytes, totalBytes },
    { phase: 'prepare', loadedBytes: 0, totalBytes: 0 },
    { phase: 'check', loadedBytes: 0, totalBytes: 0 },
  ]);
  await open({ onProgress });
  expect(onProgress.mock.lastCall).toMatchObject([{ phase: 'prepare' }]);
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
  await expect.poll(() => engine.unload).toHaveBeenCalledTimes(2);
});

test.each([
  [new DOMException('No room', 'QuotaExceededError'), 'storage_failed'],
  [new TypeError('Failed to fetch'), 'storage_failed'],
  [new WebAssembly.LinkError('Import #0'), 'model_damaged'],
  [new Error('Unable to find a compatible GPU.'), 'device_unsupported'],
  [{ name: 'DeviceLostError', message: 'Lost' }, 'device_unsupported'],
  ['a bare string', 'inference_failed'],
])('types the load failure %s', async (error, code) => {
  engine.reload.mockRejectedValue(error);
  await expect(open()).rejects.toMatchObject({ code, cause: error });
  expect(engine.unload).toHaveBeenCalled();
});

test.each([
  ['params_shard_1.bin', '12'],
  ['tokenizer.json', '<!DOCTYPE html>'],
  [TINY_MLC_LIBRARY, 'Not found'],
])('a damaged %s never reaches web-llm, and the next try works', async (name, damaged) => {
  const sound = files.get(name);
  files.set(name, damaged);
  await expect(open()).rejects.toMatchObject({
    code: 'model_damaged',
    message: expect.stringContaining(name),
  });
  expect(engine.reload).not.toHaveBeenCalled();
  files.set(name, sound);
  await open();
  expect(await inspect()).toMatchObject({ state: 'whole' });
});
