import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, stat, statfs } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { ignoreMissing, openDiskFile } from './disk-file.node.ts';
import { STORE_FORMAT, type FileStore, type StoreKey } from './file-store.ts';
import { lock } from './lock.node.ts';

const ABANDONED_AFTER_MS = 60 * 60 * 1000;
/** When space is short, a write that has stood still for this long is given up. */
const STALLED_AFTER_MS = 5000;

export function diskStore(cacheFolder: string): FileStore {
  const root = join(cacheFolder, STORE_FORMAT);
  const unfinished = join(root, '.partial');
  const pathOf = (key: StoreKey): string => join(root, ...key);

  return {
    open: (key) => openDiskFile(pathOf(key)),

    async write(key, chunks) {
      await mkdir(unfinished, { recursive: true });
      await removeOlder(unfinished, ABANDONED_AFTER_MS);
      const partial = join(unfinished, randomUUID());
      const handle = await open(partial, 'w');
      try {
        try {
          for await (const chunk of chunks) await handle.appendFile(chunk);
          await handle.sync();
        } finally {
          await handle.close();
        }
        await mkdir(dirname(pathOf(key)), { recursive: true });
        await rename(partial, pathOf(key));
      } finally {
        await rm(partial, { force: true });
      }
    },

    remove: (key) => rm(pathOf(key), { force: true }),

    async list(folder) {
      const paths = (await readdir(pathOf(folder), { recursive: true }).catch(ignoreMissing)) ?? [];
      const keys = paths.map((path) => [...folder, ...path.split(sep)]);
      const files = await Promise.all(keys.map((key) => openDiskFile(pathOf(key))));
      return keys.filter((_, index) => files[index]);
    },

    async freeBytes() {
      await mkdir(root, { recursive: true });
      const { bavail, bsize } = await statfs(root);
      return bavail * bsize;
    },

    async lock(name) {
      await mkdir(root, { recursive: true });
      // A sandbox may allow no socket. Downloads then work, but are not resumed.
      return lock(join(root, encodeURIComponent(name))).catch(() => undefined);
    },

    sweep: () => removeOlder(unfinished, STALLED_AFTER_MS),

    inPlace: {
      async openEnd(key) {
        await mkdir(dirname(pathOf(key)), { recursive: true });
        const handle = await open(pathOf(key), 'a');
        return {
          append: (chunk) => handle.appendFile(chunk),
          close: () => handle.sync().finally(() => handle.close()),
        };
      },
      async move(from, to) {
        await mkdir(dirname(pathOf(to)), { recursive: true });
        await rename(pathOf(from), pathOf(to));
      },
    },
  };
}

/** A killed process leaves its partial file behind. A recent one may be another process's. */
async function removeOlder(unfinished: string, ageMs: number): Promise<void> {
  for (const name of (await readdir(unfinished).catch(ignoreMissing)) ?? []) {
    const path = join(unfinished, name);
    const status = await stat(path).catch(ignoreMissing);
    if (status && Date.now() - status.mtimeMs > ageMs) await rm(path, { force: true });
  }
}
