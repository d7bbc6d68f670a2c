import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, stat, statfs } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { ignoreMissing, openDiskFile } from './disk-file.node.ts';
import { STORE_FORMAT, type FileStore, type StoreKey } from './file-store.ts';

const ABANDONED_AFTER_MS = 60 * 60 * 1000;

export function diskStore(cacheFolder: string): FileStore {
  const root = join(cacheFolder, STORE_FORMAT);
  const drafts = join(root, '.partial');
  const pathOf = (key: StoreKey): string => join(root, ...key);

  return {
    open: (key) => openDiskFile(pathOf(key)),

    async write(key, chunks) {
      await mkdir(drafts, { recursive: true });
      await removeAbandoned(drafts);
      const draft = join(drafts, randomUUID());
      const handle = await open(draft, 'w');
      try {
        try {
          for await (const chunk of chunks) await handle.appendFile(chunk);
          await handle.sync();
        } finally {
          await handle.close();
        }
        await mkdir(dirname(pathOf(key)), { recursive: true });
        await rename(draft, pathOf(key));
      } finally {
        await rm(draft, { force: true });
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
  };
}

/** A killed process leaves its draft behind. A recent draft may be another process's download. */
async function removeAbandoned(drafts: string): Promise<void> {
  for (const name of await readdir(drafts)) {
    const path = join(drafts, name);
    const status = await stat(path).catch(ignoreMissing);
    if (status && Date.now() - status.mtimeMs > ABANDONED_AFTER_MS) await rm(path, { force: true });
  }
}
