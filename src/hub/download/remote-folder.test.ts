import { mkdir, readdir, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeEach, expect, test, vi } from 'vitest';
import { fileNamesUnder, scratchCache, serveFiles } from '../../model/testing/scratch.ts';
import { tinyCheckpoint } from '../../model/testing/tiny-checkpoint.ts';
import { folderUrl, remoteFolder } from './remote-folder.ts';

const NAME = 'model.safetensors';
const weights = tinyCheckpoint().get(NAME);
const half = weights.subarray(0, weights.length / 2);
const sendHalf = (response, then) =>
  response.writeHead(200, { 'Content-Length': weights.length }).write(half, then);

let cache, files, server;
const open = (name = NAME, signal, watcher) =>
  remoteFolder(folderUrl(server.origin), { signal }).open(name, watcher);

beforeEach(async () => {
  cache = await scratchCache();
  files = new Map([[NAME, weights]]);
  server = await serveFiles(files);
});

test.each([
  ['a broken connection', (r) => sendHalf(r, () => r.destroy()), 'download_failed', 'broke off'],
  ['half a file sent as whole', half, 'model_damaged', `${half.length} of ${weights.length} bytes`],
  ['a page', (r) => r.setHeader('Content-Type', 'text/html').end('Sign in'), 'download_failed', 'web page'],
  ['an unlabelled page', Buffer.from('\n<!DOCTYPE html><p>Sign in'), 'model_damaged', 'web page'],
  ['nothing', Buffer.alloc(0), 'model_damaged', 'is empty'],
  ['a few bytes', Buffer.from('oops'), 'model_damaged', 'not a safetensors file'],
  ['a server error', (r) => r.writeHead(503, { 'Retry-After': 0 }).end(), 'download_failed', 'HTTP 503'],
  ['a refusal', (r) => r.writeHead(401).end(), 'model_not_found', 'private, gated'],
  [
    'more than fits',
    (r) => r.writeHead(200, { 'Content-Length': 1e15 }).write('x'),
    'storage_failed',
    'is free',
  ],
])('keeps nothing of %s, and the next try works', async (_, answer, code, words) => {
  files.set(NAME, answer);
  await expect(open()).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
  expect(await fileNamesUnder(cache)).toEqual([]);
  files.set(NAME, weights);
  expect((await open()).size).toBe(weights.length);
});

test('keeps nothing of a cancelled download whose host gives no way to resume it', async () => {
  files.set(NAME, (response) => sendHalf(response));
  const controller = new AbortController();
  const watcher = { start: vi.fn(), chunk: () => controller.abort('enough') };
  await expect(open(NAME, controller.signal, watcher)).rejects.toBe('enough');
  expect(watcher.start).toHaveBeenCalledWith(weights.length);
  expect(await fileNamesUnder(cache)).toEqual([]);
});

test('takes a compressed body', async () => {
  files.set(NAME, (response) => response.setHeader('Content-Encoding', 'gzip').end(gzipSync(weights)));
  expect((await open()).size).toBe(weights.length);
});

test('two downloads of one file both end with the whole of it', async () => {
  for (const file of await Promise.all([open(), open()])) {
    expect(weights.equals(await file.read(0, file.size))).toBe(true);
  }
});

test('fetches again a stored file that has been damaged', async () => {
  await open();
  await writeFile(join(cache, 'v1/files', encodeURIComponent(new URL(server.origin).host), NAME), half);
  expect((await open()).size).toBe(weights.length);
  expect(server.requests).toHaveLength(2);
});

test('remembers the absence of optional files only', async () => {
  expect([await open('chat_template.jinja'), await open('config.json')]).toEqual([undefined, undefined]);
  server.stop();
  expect(await open('chat_template.jinja')).toBeUndefined();
  await expect(open('config.json')).rejects.toThrow('Could not reach');
});

test('clears away what a killed write left, but not one in progress', async () => {
  const drafts = join(cache, 'v1/.partial');
  await mkdir(drafts, { recursive: true });
  for (const name of ['killed', 'running']) await writeFile(join(drafts, name), half);
  await utimes(join(drafts, 'killed'), 0, 0);
  await open();
  expect(await readdir(drafts)).toEqual(['running']);
});

test('explains a cache that cannot be written', async () => {
  await writeFile(join(cache, 'v1'), 'a file in the way');
  await expect(open()).rejects.toMatchObject({ code: 'storage_failed' });
});

test('sends HF_TOKEN to the hub of HF_ENDPOINT only', async () => {
  vi.stubEnv('HF_TOKEN', 'made-up');
  await open('config.json');
  vi.stubEnv('HF_ENDPOINT', server.origin);
  await open('config.json');
  expect(server.requests.map(({ authorization }) => authorization)).toEqual([undefined, 'Bearer made-up']);
});
