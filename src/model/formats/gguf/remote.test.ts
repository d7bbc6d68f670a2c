import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { runBridle } from '../../../cli/testing/run-bridle.ts';
import { catalogue } from '../../../hub/catalogue.ts';
import { fileNamesUnder, scratchCache, scratchFolder, serveFiles } from '../../testing/scratch.ts';
import { tinyCheckpoint } from '../../testing/tiny-checkpoint.ts';
import { tinyModelGguf } from '../../weights/testing/checkpoint-gguf.ts';
import { writeGguf, writeSplitGguf } from '../../weights/testing/write-gguf.ts';
import { otherStoredModels } from '../list-stored.ts';
import { openModelFiles } from '../open-model-files.ts';
import { deleteModel, downloadModel, inspectModel } from '../stored-models.ts';

const LISTING = 'main?recursive=true';
const [Q4, Q8] = ['m-Q4_K_M.gguf', 'm-Q8_0.gguf'];
const PARTS = ['m-F16-00001-of-00002.gguf', 'm-F16-00002-of-00002.gguf'];
const { bytes, settings, tensors } = await tinyModelGguf();
const parts = writeSplitGguf(settings, tensors, 2);

let cache, files, server, options;
const list = (...names) => files.set(LISTING, Buffer.from(JSON.stringify(names.map((path) => ({ path })))));
const open = (id) => openModelFiles(id, { ...options, check: () => undefined });
const download = async (id) => [...(await downloadModel(id, options)).keys()];
const inspect = (id) => inspectModel(id, {}, options);
const storedGgufs = async () => (await fileNamesUnder(cache)).filter((name) => name.endsWith('.gguf')).sort();
const refusal = (code, words) => ({ code, message: expect.stringMatching(words) });

beforeEach(async () => {
  cache = await scratchCache();
  vi.stubEnv('OLLAMA_MODELS', await scratchFolder());
  files = new Map([[Q4, bytes], [Q8, bytes], ...PARTS.map((name, index) => [name, parts[index]])]);
  list('README.md', 'mmproj-m-F16.gguf', Q8, Q4, ...PARTS.map((name) => `F16/${name}`));
  server = await serveFiles(files);
  options = { hub: server.origin };
});

test.each([
  ['me/m:Q8_0', [Q8]],
  ['hf.co/me/m:q8_0', [Q8]],
  [`me/m:${Q8}`, [Q8]],
  ['me/m:latest', [Q4]],
  ['me/m-GGUF', [Q4]],
  ['me/m', [Q4]],
  ['me/m:F16', PARTS],
  [`HUB/any/${Q8}`, [Q8]],
  [`HUB/any/${PARTS[1]}`, PARTS],
])('%s is fetched, opened with no network, listed and deleted', async (written, names) => {
  const id = written.replace('HUB', server.origin);
  expect(await inspect(id)).toMatchObject({ runtime: 'bridle', state: 'none' });
  expect(server.requests).toEqual([]);
  expect(await download(id)).toEqual(names);

  server.requests.length = 0;
  const { weights, tokenizer } = await open(id);
  expect([...weights.tensors.keys()]).toEqual(tensors.map(({ name }) => name));
  const last = weights.tensors.get(tensors.at(-1).name);
  expect(Buffer.from(await last.readRows(0, last.rows)).equals(tensors.at(-1).bytes)).toBe(true);
  expect(tokenizer.tokenizerConfig.eos_token).toBe('<|im_end|>');

  expect(await otherStoredModels([id], {}, options)).toEqual([]);
  const [listed, ...others] = await otherStoredModels([], {}, options);
  expect(others).toEqual([]);
  for (const each of [id, listed]) expect(await inspect(each)).toMatchObject({ state: 'whole' });
  await deleteModel(listed, {}, options);
  expect(await fileNamesUnder(cache)).toEqual([]);
  expect(server.requests).toEqual([]);
});

test.each(catalogue.filter(({ id }) => id.includes(':')))("the catalogue's $id", async ({ id }) => {
  const [repository, tag] = id.split(':');
  await download(id);
  expect(server.requests.map(({ path }) => path)).toContain(`/${repository}/resolve/main/m-${tag}.gguf`);
  expect(await inspect(id)).toMatchObject({ runtime: 'bridle', state: 'whole' });
});

test('deleting one quantisation leaves another', async () => {
  for (const tag of ['Q8_0', 'Q4_K_M']) await download(`me/m:${tag}`);
  server.stop();
  await deleteModel('me/m:Q4_K_M', {}, options);
  expect(await otherStoredModels([], {}, options)).toEqual(['me/m:Q8_0']);
  expect(await download('me/m:Q8_0')).toEqual([Q8]);
});

test('a repository that has both kinds is a checkpoint, unless its name or a tag says GGUF', async () => {
  for (const [name, content] of tinyCheckpoint()) files.set(name, content);
  expect(await download('me/m:Q8_0')).toEqual([Q8]);
  expect(await download('me/m')).toContain('model.safetensors');
  expect(await download('me/m-GGUF')).toEqual([Q4]);
});

test('a GGUF repository that only looks like a checkpoint is told to take a tag', async () => {
  files.set('config.json', tinyCheckpoint().get('config.json'));
  await expect(download('me/m')).rejects.toMatchObject(refusal('model_not_found', 'its quantisation'));
  expect(await download('me/m:Q8_0')).toEqual([Q8]);
});

test('an unknown quantisation is answered with those that there are', async () => {
  await expect(download('me/m:Q5_0')).rejects.toMatchObject(
    refusal('model_not_found', /: Q8_0, Q4_K_M, F16\.$/),
  );
});

test('a listing cannot name a file outside its repository', async () => {
  list(`../../${Q8}`, `/${Q8}`);
  await expect(download('me/m:Q8_0')).rejects.toMatchObject(refusal('model_not_found', 'lists no GGUF'));
});

test("a URL's query goes with the request for each part", async () => {
  PARTS.forEach((name, index) => files.set(`${name}?key=1`, parts[index]).delete(name));
  expect(await download(`${server.origin}/${PARTS[0]}?key=1`)).toEqual(PARTS);
});

test('a download that breaks off keeps the finished parts, and goes on from there', async () => {
  let count = 0;
  files.set(PARTS[1], (response) => {
    if (++count !== 2) return void response.end(parts[1]);
    response.writeHead(200, { 'Content-Length': parts[1].length }).write('GGUF', () => response.destroy());
  });
  await expect(download('me/m:F16')).rejects.toMatchObject(refusal('download_failed', 'broke off'));
  expect(await inspect('me/m:F16')).toMatchObject({ state: 'partly', missing: [`F16/${PARTS[1]}`] });
  server.requests.length = 0;
  await download('me/m:F16');
  expect(new Set(server.requests.map(({ path }) => path))).toEqual(
    new Set([`/me/m/resolve/main/F16/${PARTS[1]}`, `/api/models/me/m/tree/${LISTING}`]),
  );
});

/** More than a header's first read. */
const BALLAST = { name: 'v.ballast', type: 'F32', shape: [2 ** 20], bytes: Buffer.alloc(2 ** 22) };
const withType = (type) =>
  tensors.map((tensor) => (tensor.name === 'blk.1.ffn_up.weight' ? { ...tensor, type } : tensor));

test.each([
  [/blk\.1\.ffn_up\.weight is of type IQ2_XS.*Q4_K_M/, {}, withType(17)],
  [/general\.architecture is "mamba".*Qwen3-0\.6B-GGUF:Q8_0/, { 'general.architecture': 'mamba' }],
  [/llama\.expert_count/, { 'llama.expert_count': 8 }],
  [/tokenizer\.ggml\.pre/, { 'tokenizer.ggml.pre': 'unheard-of' }],
  [/mmproj.*Q4_K_M/, { 'general.architecture': 'clip' }],
])('%s is refused from a file whose end never comes', async (words, changes, held = tensors) => {
  const file = writeGguf({ ...settings, ...changes }, [...held, BALLAST]);
  files.set(Q8, (response) =>
    response.writeHead(200, { 'Content-Length': file.length }).write(file.subarray(0, -1)),
  );
  await expect(download('me/m:Q8_0')).rejects.toMatchObject(refusal('model_unsupported', words));
  expect(await storedGgufs()).toEqual([]);
});

const unsized = (content) => (response) => response.write(content, () => response.end());

test.each([
  ['cut in its weights', bytes.subarray(0, -100), 'cut short'],
  ['cut, with no stated size', unsized(bytes.subarray(0, -100)), 'cut short'],
  ['cut in its header', unsized(bytes.subarray(0, 100)), 'cut short'],
  ['doubled', Buffer.concat([bytes, bytes]), 'its header says'],
  ['a Git LFS pointer', Buffer.from('version https://git-lfs.github.com/spec/v1\n'), 'LFS'],
  ['empty', unsized(''), 'is (empty|cut short)'],
])('a file that is %s is not kept, and the next try works', async (_, answer, words) => {
  files.set(Q8, answer);
  await expect(download('me/m:Q8_0')).rejects.toMatchObject(refusal('model_damaged', words));
  expect(await storedGgufs()).toEqual([]);
  files.set(Q8, unsized(bytes));
  expect(await download('me/m:Q8_0')).toEqual([Q8]);
});

test('a stored file that has been cut is fetched again', async () => {
  await download(`${server.origin}/${Q8}`);
  const path = join(cache, 'v1/files', encodeURIComponent(new URL(server.origin).host), Q8);
  await writeFile(path, bytes.subarray(0, -100));
  await open(`${server.origin}/${Q8}`);
  expect(bytes.equals(await readFile(path))).toBe(true);
});

test('a chosen file is copied into the store, under its name', async () => {
  const picked = new Map(PARTS.map((name, index) => [name, new Blob([parts[index]])]));
  const id = `file:${PARTS[0]}`;
  await downloadModel(id, { picked });
  expect((await open(id)).weights.tensors.size).toBe(tensors.length);
  expect(await otherStoredModels([], {}, options)).toEqual([id]);
  await deleteModel(id, {}, options);
  await expect(open(id)).rejects.toMatchObject(refusal('model_not_found', 'Choose the file again'));
});

test("pull --to writes the parts side by side, and never over a user's file", async () => {
  const folder = await scratchFolder();
  const pull = () => runBridle(['pull', 'me/m:F16', '--hub', options.hub, '--to', folder]);
  await writeFile(join(folder, PARTS[1]), 'mine');
  expect(await pull()).toMatchObject({ code: 1, stderr: expect.stringContaining(`a different ${PARTS[1]}`) });
  expect(await readdir(folder)).toEqual([PARTS[1]]);

  await writeFile(join(folder, PARTS[1]), parts[1]);
  expect((await pull()).stdout).toContain(join(folder, PARTS[0]));
  expect((await open(folder)).weights.tensors.size).toBe(tensors.length);
});
