import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { chunksOf, HI, PROMPT, scriptedRoutes, WEATHER } from '../../http/testing/scripted-routes.ts';
import { checkHost } from './access.ts';
import { serve, type RunningServer, type ServeOptions } from './index.ts';

let server: RunningServer | undefined;
afterEach(async () => {
  await server?.close();
  server = undefined;
});

async function start(options: ServeOptions = {}) {
  const routes = scriptedRoutes();
  server = await serve(routes.engine, { port: 0, ...options });
  const { url } = server;
  const post = (path: string, body: object, init: RequestInit = {}) =>
    fetch(url + path, { method: 'POST', body: JSON.stringify(body), ...init });
  return { ...routes, url, post };
}

/** `fetch` will not send a Host of the caller's choice. */
function get(url: string, headers: Record<string, string>) {
  return new Promise((resolve, reject) => {
    request(url, { headers }, async (reply) => resolve([reply.statusCode, await json(reply)]))
      .on('error', reject)
      .end();
  });
}

it('listens on loopback and streams', async () => {
  const { url, post } = await start();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const chunks = await chunksOf(await post('/api/chat', { messages: HI }));
  expect(chunks.map(({ message }) => message.content)).toEqual(['a', 'b', 'c', '']);
});

it('goes by its aliases', async () => {
  const { url, post } = await start({ aliases: ['small', 'tiny'] });
  const read = async (path: string) => (await fetch(url + path)).json();
  expect((await read('/v1/models')).data).toMatchObject([{ id: 'small' }, { id: 'tiny' }]);
  expect((await read('/v1/models/tiny')).id).toBe('tiny');
  expect((await read('/api/tags')).models).toMatchObject([{ name: 'small' }, { name: 'tiny' }]);
  for (const path of ['/v1/chat/completions', '/v1/messages', '/api/chat'])
    expect((await (await post(path, { messages: HI, stream: false })).json()).model).toBe('small');
});

it('fills in its own settings', async () => {
  const { post, lastRequest } = await start({ defaults: { stop: ['c'], topK: 3, topP: 0.5, minP: 0.2 } });
  await post('/api/generate', { prompt: 'Hi', stream: false, options: { stop: ['x'], min_p: 0.1 } });
  expect(lastRequest()).toMatchObject({ stop: ['c', 'x'], sampler: { topK: 3, topP: 0.5, minP: 0.1 } });
});

it("applies a model file's function block only where there are tools", async () => {
  const localAi = { disable_no_action: true, grammar: { schema_type: 'llama3.1' } };
  const { post } = await start({ defaults: { localAi } });
  const ask = async (fields: object) =>
    (await post('/api/chat', { messages: HI, stream: false, ...fields })).json();
  expect((await ask({})).message.content).toBe('abc');
  expect((await ask({ tools: [WEATHER] })).message.tool_calls).toMatchObject([
    { function: { name: 'weather' } },
  ]);
  expect((await (await post('/completion', { prompt: PROMPT })).json()).content).toBe('abc');
});

it('rejects if the port is taken, or the key is empty', async () => {
  const { engine, url } = await start();
  await expect(serve(engine, { port: Number(new URL(url).port) })).rejects.toMatchObject({
    code: 'EADDRINUSE',
  });
  await expect(serve(engine, { port: 0, apiKey: '' })).rejects.toThrow('empty');
});

describe('the Host', () => {
  it.each([
    ['localhost:1', 200],
    ['[::1]', 200],
    ['host.docker.internal:8080', 200],
    ['host.containers.internal', 200],
    ['host.docker.internal.site.example', 403],
    ['bridle', 403],
    ['site.example', 403],
    ['localhost.site.example', 403],
  ])('%s gets %i', async (Host, status) => {
    const { url } = await start();
    expect(await get(`${url}/api/version`, { Host })).toEqual([
      status,
      { [status === 200 ? 'version' : 'error']: expect.any(String) },
    ]);
  });

  it('of a server on the network is an address or a private name, unless there is a key', () => {
    const rules = { host: '0.0.0.0', apiKey: undefined, origins: [] };
    for (const name of ['192.0.2.1:8080', 'bridle:8080', 'bridle.default.svc.cluster.local'])
      expect(() => checkHost(name, rules)).not.toThrow();
    expect(() => checkHost('site.example', rules)).toThrow('API key');
    expect(() => checkHost('site.example', { ...rules, apiKey: 'key' })).not.toThrow();
  });
});

it.each([
  ['http://localhost:5173', true],
  ['https://app.example', true],
  ['https://site.example', false],
  ['null', false],
])('the Origin %s is allowed: %s', async (Origin, isAllowed) => {
  const { url, post, runner } = await start({ origins: ['https://app.example'] });
  const preflight = await fetch(`${url}/completion`, { method: 'OPTIONS', headers: { Origin } });
  const reply = await post('/completion', { prompt: PROMPT }, { headers: { Origin } });
  expect([preflight.status, reply.status]).toEqual(isAllowed ? [204, 200] : [403, 403]);
  expect(reply.headers.get('Access-Control-Allow-Origin')).toBe(isAllowed ? Origin : null);
  expect(runner.batches.length > 0).toBe(isAllowed);
});

it('asks for its key everywhere but at /health', async () => {
  const { url } = await start({ apiKey: 'key' });
  const statusOf = async (path: string, headers = {}) => (await fetch(url + path, { headers })).status;
  expect(await statusOf('/health')).toBe(200);
  expect(await statusOf('/health/../props')).toBe(401);
  expect(await statusOf('/props', { Authorization: 'Bearer keys' })).toBe(401);
  expect(await statusOf('/props', { Authorization: 'Bearer key' })).toBe(200);
  expect(await statusOf('/props', { 'X-Api-Key': 'key' })).toBe(200);
});

it.each([true, false])('caps the body, with its length announced: %s', async (isAnnounced) => {
  const { post } = await start({ maxBodyBytes: 100 });
  const text = JSON.stringify({ prompt: 'a'.repeat(1e6) });
  const reply = await post(
    '/completion',
    {},
    { body: isAnnounced ? text : new Blob([text]).stream(), duplex: 'half' },
  );
  expect([reply.status, (await reply.json()).error.message]).toEqual([
    413,
    expect.stringContaining('limit is 100'),
  ]);
});

it('caps its queue, and still answers for its health', async () => {
  const { url, post, runner } = await start({ maxQueue: 1 });
  let release;
  const held = new Promise((resolve) => (release = resolve));
  runner.duringPass = () => held;
  const replies = [1, 2, 3].map(() => post('/completion', { prompt: PROMPT }));
  expect((await Promise.race(replies)).status).toBe(503);
  expect((await fetch(`${url}/health`)).status).toBe(200);
  release();
  expect((await Promise.all(replies)).map(({ status }) => status).sort()).toEqual([200, 200, 503]);
  expect((await post('/completion', { prompt: PROMPT })).status).toBe(200);
});

it('answers while uploads are unfinished, and drops the one silent longest when it needs the room', async () => {
  const { url, post } = await start({ maxQueue: 1, maxBodyBytes: 100 });
  const statuses = [];
  for (const index of [0, 1, 2]) {
    const upload = request(
      `${url}/completion`,
      { method: 'POST' },
      (reply) => (statuses[index] = reply.statusCode),
    );
    await new Promise((resolve) => upload.on('error', () => {}).write(' '.repeat(60), resolve));
    await fetch(`${url}/health`);
  }
  expect((await post('/completion', { prompt: PROMPT })).status).toBe(200);
  await expect.poll(() => statuses).toEqual([408]);
});

it.each([true, false])('stops generating when the client leaves, with stream %s', async (stream) => {
  const { post, runner } = await start();
  runner.duringPass = () => new Promise((resolve) => setTimeout(resolve, 1));
  const controller = new AbortController();
  const endless = { prompt: PROMPT, grammar: 'root ::= [a-z]{4000}', stream };
  const read = post('/completion', endless, { signal: controller.signal }).then((reply) => reply.text());
  await vi.waitUntil(() => runner.batches.length > 3, 10_000);
  controller.abort();
  await expect(read).rejects.toThrow('aborted');
  expect((await (await post('/completion', { prompt: PROMPT })).json()).content).toBe('abc');
  expect(runner.batches.length).toBeLessThan(2000);
});
