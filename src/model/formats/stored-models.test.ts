import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { runBridle } from '../../cli/testing/run-bridle.ts';
import { otherStoredModels } from './list-stored.ts';
import { openModelFiles } from './open-model-files.ts';
import { deleteModel, downloadModel, inspectModel } from './stored-models.ts';
import { fileNamesUnder, scratchCache, scratchFolder, serveFiles } from '../testing/scratch.ts';
import { tinyCheckpoint } from '../testing/tiny-checkpoint.ts';
import { tinyMlcModel } from '../testing/tiny-mlc-model.ts';

const OPTIONAL = ['generation_config.json', 'chat_template.jinja', 'model.safetensors.index.json'];
const page = (response) => response.setHeader('Content-Type', 'text/html').end('<!doctype html>');
const hubError = (status, code) => (response) => response.writeHead(status, { 'X-Error-Code': code }).end();

let cache, files, server, options;
const inspect = (id = 'me/tuned') => inspectModel(id, {}, options);
const download = (id = 'me/tuned') => downloadModel(id, options);
const refusal = (code, words) => ({ code, message: expect.stringContaining(words) });

beforeEach(async () => {
  cache = await scratchCache();
  files = tinyCheckpoint();
  server = await serveFiles(files);
  options = { hub: server.origin };
});

test('names what is stored and what is missing, with no download', async () => {
  expect(await inspect()).toMatchObject({ state: 'none', stored: [], storedBytes: 0 });
  expect(server.requests).toEqual([]);

  const sharded = tinyCheckpoint({ shards: 2 });
  const last = 'model-2-of-2.safetensors';
  files.clear();
  for (const [name, bytes] of sharded) if (name !== last) files.set(name, bytes);
  await expect(download()).rejects.toMatchObject(refusal('model_not_found', last));
  expect(await inspect()).toMatchObject({ state: 'partly', missing: [last] });

  files.set(last, sharded.get(last));
  await download();
  const storedBytes = Buffer.concat([...sharded.values()]).length;
  expect(await inspect()).toMatchObject({ state: 'whole', missing: [], storedBytes });
});

test.each([
  ['me/tuned', 'main'],
  ['HuggingFaceTB/SmolLM2-1.7B-Instruct', 'main'],
  ['HuggingFaceTB/SmolLM2-360M-Instruct', 'a10cc1512eabd3dde888204e902eca88bddb4951'],
])('opens %s from the first layout of the store, with no request', async (id, revision) => {
  const folder = join(
    cache,
    'v1/files',
    encodeURIComponent(new URL(server.origin).host),
    id,
    'resolve',
    revision,
  );
  await mkdir(folder, { recursive: true });
  for (const [name, bytes] of files) await writeFile(join(folder, name), bytes);
  for (const name of OPTIONAL) await writeFile(join(folder, `${name}.absent`), '404');

  expect(await otherStoredModels([], {}, options)).toHaveLength(1);
  expect(await otherStoredModels([id], {}, options)).toEqual([]);
  expect(await inspect(id)).toMatchObject({ state: 'whole' });
  const { stdout } = await runBridle(['run', id, 'Hi', '--hub', options.hub, '--regex', 'ok']);
  expect(stdout).toBe('ok\n');
  // Those marks may have come of a passing refusal, so the hub is asked about them, once.
  await download(id);
  expect(server.requests.map(({ path }) => basename(path))).toEqual(OPTIONAL);
});

test('a template for tools is stored, pulled and deleted with its model', async () => {
  files.set('chat_template.jinja', Buffer.from('usual')).set('tool_use.jinja', Buffer.from('for\r\ntools'));
  const copy = await scratchFolder();
  await runBridle(['pull', 'me/tuned', '--hub', options.hub, '--to', copy]);
  expect(server.requests.map(({ path }) => path)).toContain(
    '/me/tuned/resolve/main/additional_chat_templates/tool_use.jinja',
  );
  server.stop();

  for (const model of ['me/tuned', copy]) {
    const { tokenizer } = await openModelFiles(model, { ...options, check: () => undefined });
    expect(tokenizer.tokenizerConfig.chat_template).toEqual([
      { name: 'default', template: 'usual' },
      { name: 'tool_use', template: 'for\ntools' },
    ]);
  }
  await deleteModel('me/tuned', {}, options);
  expect(await fileNamesUnder(join(cache, 'v1/files'))).toEqual([]);
});

test.each(['tokenizer.json', 'special_tokens_map.json', 'additional_chat_templates/tool_use.jinja'])(
  'a lost %s is the one file named as missing, and is fetched again',
  async (name) => {
    const fileName = basename(name);
    if (!files.has(fileName)) files.set(fileName, Buffer.from('{}'));
    await download();
    const host = encodeURIComponent(new URL(server.origin).host);
    await rm(join(cache, 'v1/files', host, 'me/tuned/resolve/main', name));
    expect(await inspect()).toMatchObject({ state: 'partly', missing: [name] });

    await download();
    expect(await inspect()).toMatchObject({ state: 'whole', stored: expect.arrayContaining([name]) });
  },
);

test('deleting a model leaves one in a folder within it', async () => {
  const [outer, inner] = [`${server.origin}/my%20models/`, `${server.origin}/my%20models/b/`];
  for (const id of [outer, inner]) await download(id);
  expect(await otherStoredModels([inner], {}, options)).toEqual([outer]);
  await deleteModel(outer, {}, options);
  expect(await otherStoredModels([], {}, options)).toEqual([inner]);
  expect(await inspect(inner)).toMatchObject({ state: 'whole' });
  await deleteModel(inner, {}, options);
  expect(await fileNamesUnder(cache)).toEqual([]);
});

test.each([
  ['its page', page],
  ['HTTP 403', (response) => response.writeHead(403).end()],
])('a host that answers a missing file with %s serves either format', async (_, answer) => {
  for (const name of [...OPTIONAL, 'special_tokens_map.json', 'tool_use.jinja']) files.set(name, answer);
  await download();
  expect(await inspect()).toMatchObject({ state: 'whole' });

  for (const [name, bytes] of tinyMlcModel()) files.set(name, bytes);
  files.set('config.json', answer);
  await download('me/converted');
  expect(await inspect('me/converted')).toMatchObject({ state: 'whole' });
});

test('a sign-in page that comes up midway is not taken for a missing file', async () => {
  const sound = new Map(files);
  files.set('config.json', (response) => {
    response.end(sound.get('config.json'));
    for (const name of [...sound.keys(), ...OPTIONAL]) files.set(name, page);
  });
  await expect(download()).rejects.toMatchObject(refusal('download_failed', 'sign-in'));
  expect(await fileNamesUnder(cache)).toEqual(['config.json']);
});

test.each([
  [401, 'GatedRepo', 'Accept its terms'],
  [403, 'GatedRepo', 'Accept its terms'],
  [404, 'RevisionNotFound', 'names a revision'],
  [404, 'RepoNotFound', 'names a repository'],
  [404, 'EntryNotFound', 'no config.json'],
])("explains the hub's %i %s", async (status, code, words) => {
  files.set('config.json', hubError(status, code));
  await expect(download()).rejects.toMatchObject(refusal('model_not_found', words));
});

test.each([
  [401, 'Invalid credentials in Authorization header', 'download_failed', 'rejected HF_TOKEN'],
  [403, 'Access to this resource is disabled.', 'model_not_found', 'is disabled'],
])("passes on the hub's %i %s", async (status, reason, code, words) => {
  files.set('config.json', (response) => response.writeHead(status, { 'X-Error-Message': reason }).end());
  await expect(download()).rejects.toMatchObject(refusal(code, words));
});

test('one file of weights outranks shards left beside it, and either kind opens offline', async () => {
  const whole = files.get('model.safetensors');
  const weightsOf = async (id) => [...(await download(id)).keys()].filter((name) => name.endsWith('tensors'));
  files.clear();
  for (const [name, bytes] of tinyCheckpoint({ shards: 2 })) files.set(name, bytes);
  expect(await weightsOf('me/sharded')).toHaveLength(2);
  files.set('model.safetensors', whole);
  expect(await weightsOf('me/tuned')).toEqual(['model.safetensors']);

  server.stop();
  expect(await weightsOf('me/sharded')).toHaveLength(2);
  expect(await weightsOf('me/tuned')).toEqual(['model.safetensors']);
  for (const id of ['me/sharded', 'me/tuned']) expect(await inspect(id)).toMatchObject({ state: 'whole' });
});

test('a repository with no safetensors is told which formats are not read', async () => {
  files.delete('model.safetensors');
  await expect(download()).rejects.toMatchObject(refusal('model_not_found', '.bin or .onnx'));
});

test('follows a redirect to large-file storage, which never sees the token', async () => {
  vi.stubEnv('HF_ENDPOINT', server.origin).stubEnv('HF_TOKEN', 'made-up');
  const storage = await serveFiles(new Map([['blob', files.get('model.safetensors')]]));
  files.set('model.safetensors', (response) =>
    response.writeHead(302, { Location: `${storage.origin}/blob` }).end(),
  );
  await download();
  expect(await inspect()).toMatchObject({ state: 'whole' });
  expect(server.requests.at(-1).authorization).toBe('Bearer made-up');
  expect(storage.requests).toEqual([{ path: '/blob', authorization: undefined }]);
});

test('refuses a checkpoint that would not fit, before its tokenizer or weights', async () => {
  files.set(
    'config.json',
    tinyCheckpoint({
      config: { intermediate_size: 2 ** 20, hidden_size: 2 ** 20, head_dim: 16, num_hidden_layers: 200 },
    }).get('config.json'),
  );
  await expect(download()).rejects.toMatchObject(refusal('storage_failed', 'smaller model'));
  expect(server.requests.filter(({ path }) => /(safetensors|tokenizer\.json)$/.test(path))).toEqual([]);
});

test.each([
  [undefined, 'Q8_0'],
  ['exact', 'F32'],
])("with weights %s, a checkpoint's matrices are %s", async (weights, type) => {
  const check = vi.fn();
  const opened = await openModelFiles('me/tuned', { ...options, weights, check });
  for (const { tensors } of [check.mock.calls[0][0], opened.weights])
    expect(tensors.get('blk.0.ffn_up.weight').type).toBe(type);
});

test('bridle pull writes a web-llm model with its library', async () => {
  const model = tinyMlcModel();
  const hub = await serveFiles(model);
  const folder = await scratchFolder();
  expect(await runBridle(['pull', 'Qwen3-0.6B', '--hub', hub.origin, '--to', folder])).toMatchObject({
    code: 0,
  });
  expect((await fileNamesUnder(folder)).sort()).toEqual([...model.keys()].sort());
  for (const [name, bytes] of model) expect(await readFile(join(folder, name))).toEqual(bytes);
});
