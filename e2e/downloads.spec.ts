import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { StubHub } from '../src/hub/testing/stub-hub.ts';
import { tinyCheckpoint } from '../src/model/testing/tiny-checkpoint.ts';
import { expect, test } from './support/fixtures.ts';
import { libraryOn } from './support/page-engine.ts';

const WEIGHTS = 'model.safetensors';

test("a download is held to the hub's hash, and resumes after its page has gone", async ({ visit, page }) => {
  const hub = new StubHub(tinyCheckpoint());
  hub.style = 'xet';
  hub.faults.set(WEIGHTS, ['flip', { stallsAt: 100_000 }, { stallsAt: 300_000 }]);
  await once(hub.server.listen(0, '127.0.0.1'), 'listening');
  const options = {
    model: 'me/m',
    hub: `http://127.0.0.1:${(hub.server.address() as AddressInfo).port}`,
    threads: 1,
  };

  const answer = async () =>
    (await libraryOn(page)).evaluate(async ({ createEngine }, given) => {
      const engine = await createEngine({ ...given, device: 'wasm' });
      return (await engine.generate({ prompt: 'Hi', regex: 'ok' })).text;
    }, options);
  const draftBytes = () =>
    page.evaluate(async () => {
      async function bytesIn(folder, isDraft) {
        let bytes = 0;
        for await (const entry of folder.values()) {
          if (entry.kind === 'directory') bytes += await bytesIn(entry, isDraft || entry.name === 'drafts');
          else if (isDraft && /^\d+$/.test(entry.name)) bytes += (await entry.getFile()).size;
        }
        return bytes;
      }
      return bytesIn(await navigator.storage.getDirectory(), false).catch(() => undefined);
    });

  try {
    await visit();
    await expect(answer()).rejects.toThrow('does not have the SHA-256');
    for (const kept of [100_000, 300_000]) {
      answer().catch(() => undefined);
      await expect.poll(draftBytes).toBe(kept);
      await visit();
    }
    expect(await answer()).toBe('ok');
    expect(hub.rangesOf(WEIGHTS)).toEqual([undefined, undefined, 'bytes=100000-', 'bytes=300000-']);
    expect(await draftBytes()).toBe(0);
    expect(hub.requests.filter(({ referer }) => referer)).toEqual([]);
  } finally {
    hub.server.close().closeAllConnections();
  }
});
