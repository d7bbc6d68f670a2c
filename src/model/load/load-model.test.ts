import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { createEngine } from '../../engine/index.ts';
import { loadModel } from './load-model.ts';
import { scratchCache, scratchFolder, serveFiles } from '../testing/scratch.ts';
import { tinyCheckpoint, writeTinyCheckpoint } from '../testing/tiny-checkpoint.ts';
import { TINY_END_TOKEN } from '../testing/tiny-tokenizer.ts';
import { tinyModelGguf } from '../weights/testing/checkpoint-gguf.ts';

beforeEach(async () => void (await scratchCache()));

async function load(options) {
  const progress = [];
  const model = await loadModel({ ...options, onProgress: (report) => progress.push(report) });
  onTestFinished(() => model.sequence.dispose());
  return { ...model, progress, phases: [...new Set(progress.map(({ phase }) => phase))] };
}

const failure = (code, words) => ({ name: 'EngineError', code, message: expect.stringContaining(words) });

test('loads a folder, with the template and end tokens of its side files', async () => {
  const folder = await writeTinyCheckpoint(await scratchFolder());
  await writeFile(join(folder, 'chat_template.jinja'), '\ufeff{{ messages[0].content }}\r\n!');
  await writeFile(join(folder, 'generation_config.json'), `{"eos_token_id": [7, ${TINY_END_TOKEN}]}`);
  const model = await load({ model: folder, contextSize: 100 });
  expect(model.placement()).toEqual({ device: 'wasm' });
  expect(model).toMatchObject({
    runtime: 'bridle',
    endTokens: [TINY_END_TOKEN, 7],
    tokenizerConfig: { eos_token: '<|im_end|>', chat_template: '{{ messages[0].content }}\n!' },
    sequence: { contextSize: 100, logitCount: 288 },
  });
});

test.each([
  ['replaces the tokens of an old tokenizer_config.json', {}, '<|endoftext|>'],
  ['yields to one that lists its added tokens', { added_tokens_decoder: {} }, '<|im_end|>'],
])('special_tokens_map.json %s', async (_, fields, eos_token) => {
  const folder = await writeTinyCheckpoint(await scratchFolder());
  await writeFile(
    join(folder, 'tokenizer_config.json'),
    JSON.stringify({ eos_token: '<|im_end|>', ...fields }),
  );
  await writeFile(join(folder, 'special_tokens_map.json'), '{"eos_token": "<|endoftext|>"}');
  expect(await load({ model: folder })).toMatchObject({ tokenizerConfig: { eos_token } });
});

test('says where to delete a download whose damage shows only as it loads', async () => {
  const { bytes } = await tinyModelGguf();
  const notNumbers = Buffer.from(bytes).fill(0xff, Math.floor(bytes.length / 2));
  const files = new Map([['m.gguf', notNumbers]]);
  const model = `${(await serveFiles(files)).origin}/any/m.gguf`;
  const error = await load({ model }).catch((error) => error);
  expect(error).toMatchObject(failure('model_damaged', 'not finite'));

  files.set('m.gguf', Buffer.from(bytes));
  await rm(join(/until you delete it from (.*)\.$/.exec(error.message)[1], 'm.gguf'));
  expect(await load({ model })).toMatchObject({ runtime: 'bridle' });
});

test.each(['', 'nothing:1b'])('answers the unknown name "%s" with models that run in Node', async (model) => {
  const error = await load({ model }).catch((error) => error);
  expect(error).toMatchObject(failure('model_not_found', 'Qwen/Qwen3-0.6B-GGUF:Q8_0'));
  expect(error.message).not.toMatch(/ Qwen3-/);
});

test('refuses a number of threads that would use up the machine', async () => {
  const model = await writeTinyCheckpoint(await scratchFolder());
  await expect(createEngine({ model, threads: 257 })).rejects.toMatchObject(
    failure('invalid_request', '256'),
  );
});

test('downloads from a hub once, then loads with no network', async () => {
  const files = tinyCheckpoint({ shards: 3 });
  const hub = await serveFiles(files);
  const first = await load({ model: 'owner/name', hub: `${hub.origin}/` });
  expect(hub.requests[0].path).toBe('/owner/name/resolve/main/config.json');
  expect(first.phases).toEqual(['download', 'prepare']);

  const counted = [...files].filter(([name]) => /^tokenizer\.json|safetensors$/.test(name));
  const size = counted.reduce((sum, [, bytes]) => sum + bytes.length, 0);
  const downloads = first.progress.filter(({ phase }) => phase === 'download');
  const loaded = downloads.map(({ loadedBytes }) => loadedBytes);
  expect(loaded).toEqual(loaded.toSorted((a, b) => a - b));
  expect(downloads.at(-1)).toMatchObject({ loadedBytes: size, totalBytes: size });

  hub.stop();
  const second = await load({ model: 'owner/name', hub: hub.origin });
  expect(second.phases).toEqual(['prepare']);
  expect(await second.sequence.append([1, 2])).toEqual(await first.sequence.append([1, 2]));
});

test('asks for the pinned revision of the default model', async () => {
  const hub = await serveFiles(new Map());
  await expect(loadModel({ hub: hub.origin })).rejects.toMatchObject(
    failure('model_not_found', 'config.json'),
  );
  expect(hub.requests[0].path).toMatch(/SmolLM2-360M-Instruct\/resolve\/[0-9a-f]{40}\/config.json$/);
});

test.each(['download', 'prepare'])('an abort at %s rejects with its reason', async (phase) => {
  const { origin } = await serveFiles(tinyCheckpoint());
  const controller = new AbortController();
  const onProgress = (report) => report.phase === phase && controller.abort('enough');
  await expect(loadModel({ model: origin, signal: controller.signal, onProgress })).rejects.toBe('enough');
  expect(await (await load({ model: origin })).sequence.append([1])).toHaveLength(288);
});

describe('refuses from the configuration alone', () => {
  test.each([
    [{ model_type: 'gemma2' }, 'model_unsupported', '"gemma2"'],
    [{ quantization_config: { bits: 4 } }, 'model_unsupported', 'quantised'],
    [{ use_sliding_window: true }, 'model_unsupported', 'sliding'],
    [{ layer_types: ['full_attention', 'sliding_attention'] }, 'model_unsupported', 'sliding'],
    [{ rope_scaling: { type: 'yarn' } }, 'model_unsupported', '"yarn"'],
    [{ rope_parameters: { partial_rotary_factor: 0.5 } }, 'model_unsupported', 'part of each head'],
    [{ hidden_act: 'gelu' }, 'model_unsupported', '"gelu"'],
    [{ head_dim: 100 }, 'model_unsupported', 'head size'],
    [{ architectures: ['LlamaForSequenceClassification'] }, 'model_unsupported', 'does not generate'],
    [{ hidden_size: undefined }, 'model_damaged', 'no hidden_size'],
    [{ num_hidden_layers: 1.5 }, 'model_damaged', 'whole number'],
    [{ intermediate_size: 2 ** 22, num_hidden_layers: 500 }, 'device_unsupported', 'too large'],
  ])('%j', async (config, code, words) => {
    const { origin, requests } = await serveFiles(tinyCheckpoint({ config }));
    await expect(loadModel({ model: origin })).rejects.toMatchObject(failure(code, words));
    expect(requests.map(({ path }) => path)).toEqual(['/config.json']);
  });
});

test.each([
  [{ model: 'no such thing' }, 'model_not_found', 'HuggingFaceTB/SmolLM2-135M-Instruct'],
  [{ model: './missing/folder' }, 'model_not_found', './missing/folder'],
  [{ model: 'owner/name', hub: 'not a url' }, 'invalid_request', 'not a web address'],
  [{ model: 'Qwen3-0.6B' }, 'device_unsupported', 'needs WebGPU'],
  [{ device: 'webgpu' }, 'device_unsupported', "with device: 'wasm'"],
  [{ contextSize: 513 }, 'invalid_request', 'limit of 512'],
  [{ contextSize: NaN }, 'invalid_request', 'whole number'],
])('explains the options %j', async (options, code, words) => {
  const model = await writeTinyCheckpoint(await scratchFolder());
  await expect(loadModel({ model, ...options })).rejects.toMatchObject(failure(code, words));
});

test.each([
  ['model.safetensors.index.json', '{"weight_map": {"a": "../b.safetensors"}}', 'beside it'],
  ['model.safetensors', 'version https://git-lfs.github.com/spec/v1\n', 'Git LFS pointer'],
  ['tokenizer.json', '{"model": ', 'cut short'],
])('explains a folder with a bad %s', async (name, text, words) => {
  const model = await writeTinyCheckpoint(await scratchFolder(), { shards: name.includes('index') ? 2 : 1 });
  await writeFile(join(model, name), text);
  await expect(loadModel({ model })).rejects.toMatchObject(failure('model_damaged', words));
});
