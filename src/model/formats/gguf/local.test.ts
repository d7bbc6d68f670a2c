import { createHash } from 'node:crypto';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeEach, expect, test, vi } from 'vitest';
import { runBridle } from '../../../cli/testing/run-bridle.ts';
import { fileNamesUnder, scratchCache, scratchFolder, serveFiles } from '../../testing/scratch.ts';
import { TINY_END_TOKEN } from '../../testing/tiny-tokenizer.ts';
import { tinyModelGguf } from '../../weights/testing/checkpoint-gguf.ts';
import { writeGguf, writeSplitGguf } from '../../weights/testing/write-gguf.ts';
import { openModelFiles } from '../open-model-files.ts';
import { deleteModel } from '../stored-models.ts';

const { bytes, settings, tensors } = await tinyModelGguf();
const IM_START = TINY_END_TOKEN - 1;

let cache, folder, ollama, server;
const open = (id) => openModelFiles(id, { check: () => undefined });
const tensorCount = async (id) => (await open(id)).weights.tensors.size;
const refusal = (code, words) => ({ code, message: expect.stringContaining(words) });

beforeEach(async () => {
  [cache, folder, ollama] = [await scratchCache(), await scratchFolder(), await scratchFolder()];
  server = await serveFiles(new Map());
  vi.stubEnv('OLLAMA_MODELS', ollama).stubEnv('HF_ENDPOINT', server.origin);
});

async function write(path, content) {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
  return path;
}

/** Returns the path of each layer. */
async function pullIntoOllama(manifest, contents) {
  const [layers, paths] = [[], {}];
  for (const [type, content] of Object.entries(contents)) {
    const hash = createHash('sha256').update(content).digest('hex');
    paths[type] = await write(join(ollama, 'blobs', `sha256-${hash}`), content);
    layers.push({ mediaType: `application/vnd.ollama.image.${type}`, digest: `sha256:${hash}` });
  }
  await write(join(ollama, 'manifests', manifest), JSON.stringify({ schemaVersion: 2, layers }));
  return paths;
}

test('a file is read where it lies, however it is named, and is never deleted', async () => {
  const path = await write(join(folder, 'my model #1 100%.GGUF'), bytes);
  for (const name of ['mmproj-F16.gguf', '._a.gguf', 'config.json']) await write(join(folder, name), '{}');
  const bare = await write(join(await scratchFolder(), 'no-extension'), bytes);
  for (const id of [path, relative('.', path), pathToFileURL(path).href, folder, bare]) {
    await deleteModel(id, {}, {});
    expect(await tensorCount(id)).toBe(tensors.length);
  }
  expect((await runBridle(['pull', path])).stdout).toContain('read in place');
  expect([await fileNamesUnder(cache), server.requests]).toEqual([[], []]);
});

test('a path that leads to no one model is explained, and is not sent to the hub', async () => {
  for (const name of ['a.gguf', 'b.gguf']) await write(join(folder, name), bytes);
  await expect(open(folder)).rejects.toMatchObject(refusal('model_not_found', 'a.gguf, b.gguf'));
  await expect(open('models/absent.gguf')).rejects.toMatchObject(refusal('model_not_found', 'no file'));
  const weights = await write(join(folder, 'model.safetensors'), 'any');
  await expect(open(weights)).rejects.toMatchObject(refusal('model_not_found', 'give the folder'));
  expect(server.requests).toEqual([]);
});

test('a split model needs every part', async () => {
  const [first, second] = writeSplitGguf(settings, tensors, 2);
  const path = await write(join(folder, 'a-00002-of-00002.gguf'), second);
  await expect(open(path)).rejects.toMatchObject(refusal('model_not_found', 'a-00001-of-00002.gguf'));
  await write(join(folder, 'a-00001-of-00002.gguf'), first);
  expect(await tensorCount(path)).toBe(tensors.length);
});

test.each([0, 3, 100, bytes.length - 100])('a file cut to %i bytes is damaged, and stays', async (length) => {
  const path = await write(join(folder, 'a.gguf'), bytes.subarray(0, length));
  await expect(open(path)).rejects.toMatchObject({ code: 'model_damaged' });
  expect(await readdir(folder)).toEqual(['a.gguf']);
});

test.each([
  ['tiny:0.6b', 'registry.ollama.ai/library/tiny/0.6b'],
  ['Tiny', 'registry.ollama.ai/library/tiny/latest'],
  ['me/tiny:q8', 'registry.ollama.ai/me/tiny/q8'],
  ['hf.co/me/Tiny-GGUF:Q8_0', 'hf.co/me/Tiny-GGUF/Q8_0'],
  ['me/Tiny-GGUF:Q8_0', 'hf.co/me/Tiny-GGUF/Q8_0'],
])("%s is read in Ollama's store, and is never deleted", async (name, manifest) => {
  await pullIntoOllama(manifest, { model: bytes, license: 'any' });
  await deleteModel(name, {}, {});
  expect(await tensorCount(name)).toBe(tensors.length);
  expect([await fileNamesUnder(cache), server.requests]).toEqual([[], []]);
});

const TINY = 'registry.ollama.ai/library/tiny/latest';

test("Ollama's stop texts that are tokens end a reply, and a file with only a Go template chats", async () => {
  const model = writeGguf({ ...settings, 'tokenizer.chat_template': undefined }, tensors);
  const template = '{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}';
  await pullIntoOllama(TINY, { model, template });
  const { endTokens } = (await open('tiny')).tokenizer;
  expect(endTokens).not.toContain(IM_START);

  await pullIntoOllama(TINY, { model, template, params: JSON.stringify({ stop: ['<|im_start|>', 'the'] }) });
  const { tokenizer } = await open('tiny');
  expect(tokenizer.endTokens).toEqual([...endTokens, IM_START]);
  expect(tokenizer.tokenizerConfig.chat_template).toContain('<|im_start|>');
});

test.each([
  ['model_unsupported', 'no GGUF file', { params: '{}' }],
  ['model_unsupported', 'LoRA', { model: bytes, adapter: 'any' }],
  ['model_damaged', 'does not hold parameters', { model: bytes, params: '{' }],
])("a model of Ollama's is %s: %s", async (code, words, contents) => {
  await pullIntoOllama(TINY, contents);
  await expect(open('tiny')).rejects.toMatchObject(refusal(code, words));
});

test('a lost blob, or a manifest that points out of the store, is to be pulled again', async () => {
  await rm((await pullIntoOllama(TINY, { model: bytes })).model);
  await expect(open('tiny')).rejects.toMatchObject(refusal('model_damaged', 'ollama pull tiny'));
  await write(join(ollama, 'a.gguf'), bytes);
  const layers = [{ mediaType: 'application/vnd.ollama.image.model', digest: '../a.gguf' }];
  await write(join(ollama, 'manifests', TINY), JSON.stringify({ layers }));
  await expect(open('tiny')).rejects.toMatchObject(refusal('model_damaged', 'not a manifest'));
});

test('an unknown name is answered with those that Ollama has', async () => {
  await pullIntoOllama(TINY, { model: bytes });
  await expect(open('tiny:8b')).rejects.toMatchObject(refusal('model_not_found', 'one of: tiny:latest, '));
});

test("pull --to names Ollama's file after the model", async () => {
  await pullIntoOllama(TINY, { model: bytes });
  await runBridle(['pull', 'tiny:latest', '--to', folder]);
  expect(await readdir(folder)).toEqual(['tiny-latest.gguf']);
});
