import { mkdir, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { deleteModel, downloadModel } from '../model/formats/stored-models.ts';
import { loadModel } from '../model/load/load-model.ts';
import { fileNamesUnder, listen, scratchCache, scratchFolder, serveFiles } from '../model/testing/scratch.ts';
import { tinyCheckpoint } from '../model/testing/tiny-checkpoint.ts';
import { tinyModelGguf } from '../model/weights/testing/checkpoint-gguf.ts';
import { createAppServer } from './app-server.ts';

const REPOSITORY = '/hub/owner/name/resolve/main';
const WEIGHTS = 'model.safetensors';
let cache, files, upstream, origin;

beforeEach(async () => {
  cache = await scratchCache();
  files = tinyCheckpoint();
  upstream = await serveFiles(files);
  vi.stubEnv('HF_ENDPOINT', upstream.origin);
  vi.spyOn(console, 'error').mockImplementation(() => undefined);

  const folder = await scratchFolder();
  await mkdir(join(folder, 'app'));
  await writeFile(join(folder, 'outside.txt'), 'private');
  await writeFile(join(folder, 'app/index.html'), '<html><head></head></html>');
  await writeFile(join(folder, 'app/runtime.wasm'), 'wasm');
  origin = await listen(createAppServer(join(folder, 'app')));
});

/** Unlike fetch, this sends the path and the Host header as they are written. */
const statusOf = (path, options) =>
  new Promise((resolve, reject) => {
    request(origin, { path, ...options }, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end();
  });

test('serves an isolated page that knows of the hub', async () => {
  const page = await fetch(`${origin}/?model=x`);
  expect(await page.text()).toContain('<meta name="bridle-hub" content="/hub"></head>');
  expect(page.headers.get('Cross-Origin-Opener-Policy')).toBe('same-origin');
  const { headers } = await fetch(`${origin}/runtime.wasm`);
  expect(headers.get('Content-Type')).toBe('application/wasm');
  expect(headers.get('Cross-Origin-Embedder-Policy')).toBe('require-corp');
});

test('serves what Node has loaded, with no network', async () => {
  await (await loadModel({ model: 'owner/name' })).sequence.dispose();
  upstream.stop();
  const response = await fetch(`${origin}${REPOSITORY}/${WEIGHTS}`);
  expect(files.get(WEIGHTS).equals(Buffer.from(await response.arrayBuffer()))).toBe(true);
  expect(await statusOf(`${REPOSITORY}/chat_template.jinja`)).toBe(404);
});

test.each([
  'additional_chat_templates/tool_use.jinja',
  'special_tokens_map.json',
  'ndarray-cache.json',
  'params_shard_3.bin',
])('serves %s', async (path) => {
  files.set(path.split('/').at(-1), Buffer.from('{}'));
  expect(await statusOf(`${REPOSITORY}/${path}`)).toBe(200);
});

test('passes a file on while it is still arriving, and stores it', async () => {
  const weights = files.get(WEIGHTS);
  let finish;
  files.set(WEIGHTS, (response) => {
    response.writeHead(200, { 'Content-Length': weights.length }).write(weights.subarray(0, -10));
    finish = () => response.end(weights.subarray(-10));
  });
  const response = await fetch(`${origin}${REPOSITORY}/${WEIGHTS}`);
  expect(response.headers.get('Content-Length')).toBe(String(weights.length));
  const chunks = [];
  for await (const chunk of response.body) if (chunks.push(chunk) === 1) finish();
  expect(weights.equals(Buffer.concat(chunks))).toBe(true);
  expect(await fileNamesUnder(cache)).toEqual([WEIGHTS]);
});

test('stops downloading when the client leaves', async () => {
  const weights = files.get(WEIGHTS);
  const upstreamClosed = new Promise((resolve) => {
    files.set(WEIGHTS, (response) => response.on('close', resolve).write(weights));
  });
  await (await fetch(`${origin}${REPOSITORY}/${WEIGHTS}`)).body.cancel();
  await upstreamClosed;
  await expect.poll(() => fileNamesUnder(cache)).toEqual([]);
});

test('finds a GGUF by its quantisation for a page, and again with no network', async () => {
  const { bytes } = await tinyModelGguf();
  files.set('main?recursive=true', Buffer.from('[{"path": "Q8_0/a+b Q8_0.gguf"}, {"path": "README.md"}]'));
  files.set('a%2Bb%20Q8_0.gguf', bytes);
  const options = { hub: `${origin}/hub` };
  await downloadModel('owner/name:Q8_0', options);
  expect(upstream.requests.map(({ path }) => path)).toContain(
    '/owner/name/resolve/main/Q8_0/a%2Bb%20Q8_0.gguf',
  );

  upstream.stop();
  await deleteModel('owner/name:Q8_0', {}, options);
  const [file] = (await downloadModel('owner/name:Q8_0', options)).values();
  expect(bytes.equals(await file.read(0, file.size))).toBe(true);
});

test.each([WEIGHTS, 'a.gguf'])('never completes the transfer of a damaged %s', async (name) => {
  files.set(name, (files.get(name) ?? (await tinyModelGguf()).bytes).subarray(0, -64));
  await expect(fetch(`${origin}${REPOSITORY}/${name}`).then((r) => r.arrayBuffer())).rejects.toThrow();
  expect(await fileNamesUnder(cache)).toEqual([]);
});

test("tells the page why the hub's own download failed", async () => {
  upstream.stop();
  await expect(loadModel({ model: 'owner/name', hub: `${origin}/hub` })).rejects.toMatchObject({
    code: 'download_failed',
    message: expect.stringContaining(`Could not reach ${upstream.origin}`),
  });
});

test.each([
  [404, '/missing.js'],
  [404, '/../outside.txt'],
  [404, '/..%2Foutside.txt'],
  [404, '/%E0%A4%A'],
  [404, `${REPOSITORY}/README.md`],
  [404, `${REPOSITORY}/../config.json`],
  [404, `${REPOSITORY}/inner/config.json`],
  [404, `${REPOSITORY}/../a.gguf`],
  [404, `${REPOSITORY}/%2e%2e%2Fa.gguf`],
  [404, `${REPOSITORY}//a.gguf`],
  [404, '/hub/api/models/owner/../tree/main'],
  [404, '/hub/owner/../resolve/main/config.json'],
  [404, '/hub/owner/name/resolve/%2e%2e/config.json'],
  [405, `${REPOSITORY}/config.json`, { method: 'POST' }],
  [403, `${REPOSITORY}/config.json`, { headers: { 'Sec-Fetch-Site': 'cross-site' } }],
  [403, `${REPOSITORY}/config.json`, { headers: { Host: 'elsewhere.test' } }],
  [403, '/', { headers: { Host: 'localhost.elsewhere.test' } }],
])('answers %i to %s %j', async (status, path, options = {}) => {
  expect(await statusOf(path, options)).toBe(status);
  expect(upstream.requests).toEqual([]);
});
