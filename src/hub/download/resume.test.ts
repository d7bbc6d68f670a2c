import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { platform } from '#platform';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { fileNamesUnder, listen, scratchCache } from '../../model/testing/scratch.ts';
import { tinyCheckpoint } from '../../model/testing/tiny-checkpoint.ts';
import { hubFolder } from '../locate-model.ts';
import { StubHub } from '../testing/stub-hub.ts';
import { downloadFiles } from './download-files.ts';

const NAME = 'model.safetensors';
const weights = tinyCheckpoint().get(NAME);
const HALF = Math.floor(weights.length / 2);
const FROM_HALF = `bytes=${HALF}-`;
const changed = Buffer.from(weights).fill(7, HALF - 9, HALF + 9);

let cache, hub, origin;
const folder = (signal?, repository = 'me/m') => hubFolder(repository, undefined, { hub: origin, signal });

async function fetched(repository?) {
  const file = (
    await downloadFiles(folder(undefined, repository), new Map([[NAME, weights.length]]), undefined)
  ).get(NAME);
  return Buffer.from(await file.read(0, file.size));
}

async function cancelAt(upTo: number, repository?) {
  hub.faults.set(NAME, [{ stallsAt: upTo }]);
  const controller = new AbortController();
  let seen = 0;
  const chunk = ({ length }) => void ((seen += length) === upTo && controller.abort('enough'));
  await expect(folder(controller.signal, repository).open(NAME, { start() {}, chunk })).rejects.toBe(
    'enough',
  );
  hub.requests.length = 0;
}

function changeStore(changes) {
  const original = platform.store;
  const spy = vi.spyOn(platform, 'store').mockImplementation(() => ({ ...original(), ...changes }));
  onTestFinished(() => spy.mockRestore());
}

beforeEach(async () => {
  cache = await scratchCache();
  hub = new StubHub(new Map([[NAME, weights]]));
  origin = await listen(hub.server);
});

describe.each([
  ['a disk, from a mirror', 'mirror', {}],
  ['a disk, from Xet', 'xet', {}],
  ["a browser's store, which sees no redirect", 'xet', { inPlace: undefined }],
])('on %s', (_, style, storeChanges) => {
  beforeEach(() => {
    hub.style = style;
    changeStore(storeChanges);
    if (!('inPlace' in storeChanges)) return;
    Object.assign(platform, { redirects: 'follow' });
    return () => Object.assign(platform, { redirects: 'manual' });
  });

  test('one flipped bit is refused and not kept', async () => {
    hub.faults.set(NAME, ['flip']);
    await expect(fetched()).rejects.toMatchObject({
      code: 'model_damaged',
      message: expect.stringContaining('SHA-256'),
    });
    expect(await fileNamesUnder(cache)).toEqual([]);
    expect((await fetched()).equals(weights)).toBe(true);
  });

  test.each([HALF, weights.length])(
    'a download that was cancelled at byte %i goes on from there',
    async (upTo) => {
      await cancelAt(upTo);
      expect((await fetched()).equals(weights)).toBe(true);
      expect(hub.rangesOf(NAME)).toEqual([`bytes=${Math.min(upTo, weights.length - 1)}-`]);
      expect(await fileNamesUnder(cache)).toEqual([NAME]);
    },
  );

  test('a kept part that has been damaged is found by the hash, and fetched again', async () => {
    await cancelAt(HALF);
    const path = join(
      cache,
      (await readdir(cache, { recursive: true })).find((name) => name.endsWith('/0')),
    );
    await writeFile(path, (await readFile(path)).fill(1, 500, 501));
    expect((await fetched()).equals(weights)).toBe(true);
    expect(hub.rangesOf(NAME)).toEqual([FROM_HALF, undefined]);
  });

  test('a file that has changed on the hub is not joined to the old one', async () => {
    await cancelAt(HALF);
    hub.files.set(NAME, changed);
    expect((await fetched()).equals(changed)).toBe(true);
  });
});

test('a transfer that is cut goes on by itself, through a busy hub', async () => {
  const busy = (status) => ({ status, headers: { 'Retry-After': 0 } });
  hub.faults.set(NAME, [busy(429), { stallsAt: HALF }, busy(503)]);
  let seen = 0;
  // Cut any sooner, a connection loses what has arrived but has not been read.
  const chunk = ({ length }) => void ((seen += length) === HALF && hub.server.closeAllConnections());
  await folder().open(NAME, { start() {}, chunk });
  expect((await fetched()).equals(weights)).toBe(true);
  expect(hub.rangesOf(NAME)).toEqual([undefined, undefined, FROM_HALF, FROM_HALF]);
});

test('a host that ignores the range is read from its start', async () => {
  await cancelAt(HALF);
  hub.faults.set(NAME, ['ignore-range']);
  expect((await fetched()).equals(weights)).toBe(true);
  expect(hub.rangesOf(NAME)).toEqual([FROM_HALF]);
});

test('a wait that is too long is named, and not sat out', async () => {
  hub.faults.set(NAME, [{ status: 429, headers: { 'Retry-After': 3600 } }]);
  await expect(fetched()).rejects.toThrow('HTTP 429. Try again in 3600 seconds');
});

test('a kept part counts towards the space that a file needs, and those of other files give way', async () => {
  await cancelAt(HALF, 'me/other');
  await cancelAt(HALF);
  const kept = (repository) => folder(undefined, repository).copy.begunBytes(NAME);
  changeStore({ freeBytes: async () => weights.length - (await kept('me/m')) - (await kept('me/other')) });
  expect((await fetched()).equals(weights)).toBe(true);
  expect(hub.rangesOf(NAME)).toEqual([FROM_HALF]);
  expect(await fileNamesUnder(cache)).toEqual([NAME]);
});

test('two downloads at once both end whole', async () => {
  await cancelAt(HALF);
  for (const bytes of await Promise.all([fetched(), fetched()])) expect(bytes.equals(weights)).toBe(true);
});

test('deleting a model deletes what its download had kept', async () => {
  await cancelAt(HALF);
  await folder().copy.clear();
  expect(await fileNamesUnder(cache)).toEqual([]);
});
