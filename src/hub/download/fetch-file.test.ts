import { afterEach, expect, test, vi } from 'vitest';
import { fetchFile } from './fetch-file.ts';

afterEach(() => void vi.useRealTimers().unstubAllGlobals());

test('a slow download goes on, and one that falls silent fails', async () => {
  let sender;
  vi.stubGlobal(
    'fetch',
    async () => new Response(new ReadableStream({ start: (given) => (sender = given) })),
  );
  const { chunks } = await fetchFile(
    new URL('https://hub.test/model.safetensors'),
    new AbortController().signal,
  );
  vi.useFakeTimers();

  for (const byte of [1, 2]) {
    const next = chunks.next();
    await vi.advanceTimersByTimeAsync(119_000);
    sender.enqueue(Uint8Array.of(byte));
    expect((await next).value).toEqual(Uint8Array.of(byte));
  }
  const failure = chunks.next().catch((error) => error);
  await vi.advanceTimersByTimeAsync(120_000);
  expect(await failure).toMatchObject({
    code: 'download_failed',
    message: expect.stringContaining('nothing came'),
  });
});

test('a host that takes the request and never answers fails', async () => {
  vi.useFakeTimers().stubGlobal('fetch', () => new Promise(() => {}));
  const failure = fetchFile(new URL('https://hub.test/config.json'), new AbortController().signal).catch(
    (error) => error,
  );
  await vi.advanceTimersByTimeAsync(120_000);
  expect(await failure).toMatchObject({
    code: 'download_failed',
    message: expect.stringContaining('nothing came'),
  });
});

test.each([
  [{ 'Retry-After': '7' }, 7000],
  [{ 'Retry-After': 'Thu, 01 Jan 2015 00:01:00 GMT', Date: 'Thu, 01 Jan 2015 00:00:30 GMT' }, 30_000],
  [{}, 250],
])('a busy host that sends %j is asked again after %i ms, with no Referer', async (headers, wait) => {
  const fetch = vi
    .fn(async () => new Response('{}'))
    .mockResolvedValueOnce(new Response('', { status: 429, headers }));
  vi.useFakeTimers().stubGlobal('fetch', fetch);
  const download = fetchFile(new URL('https://hub.test/config.json'), new AbortController().signal);
  await vi.advanceTimersByTimeAsync(wait - 1);
  expect(fetch).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(1);
  expect(await download).toBeDefined();
  expect(fetch.mock.lastCall[1].referrerPolicy).toBe('no-referrer');
});
