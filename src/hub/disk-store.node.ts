import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, stat, statfs } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { STORE_FORMAT, type FileStore, type StoredFile, type StoreKey } from './file-store.ts';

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

export async function openDiskFile(path: string): Promise<StoredFile | undefined> {
  const status = await stat(path).catch(ignoreMissing);
  if (!status?.isFile()) return undefined;
  return {
    size: status.size,
    async read(start, end) {
      const bytes = new Uint8Array(end - start);
      const handle = await open(path);
      try {
        const { bytesRead } = await handle.read(bytes, 0, bytes.length, start);
        if (bytesRead < bytes.length) throw new Error(`${path} changed while it was being read`);
        return bytes;
      } finally {
        await handle.close();
      }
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

export function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code === 'ENOENT') return undefined;
  throw error;
}
