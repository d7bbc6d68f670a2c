import { STORE_FORMAT, type FileStore, type StoreKey } from './file-store.ts';
import { opfsFile } from './opfs-file.ts';
import { findFolder, makeFolder } from './opfs-folders.ts';

/** A private window holds each file in one block of memory. */
const LARGEST_TRIAL_BYTES = 1e9;

/** Downloads in the origin's private file system, which takes far larger files than the Cache API. */
export const opfsStore: FileStore = {
  async open(key) {
    const handle = await fileHandle(key, false).catch(ignoreMissing);
    const file = await handle?.getFile();
    // A file is empty from its creation until its writer closes.
    return handle && file?.size ? opfsFile(handle, file) : undefined;
  },

  async write(key, chunks) {
    const writer = await (await fileHandle(key, true)).createWritable();
    try {
      for await (const chunk of chunks) await writer.write(chunk);
    } catch (error) {
      await writer.abort();
      throw error;
    }
    await writer.close();
  },

  async remove(key) {
    await folderHandle(key.slice(0, -1), false)
      .then((folder) => folder.removeEntry(key[key.length - 1]))
      .catch(ignoreMissing);
  },

  async list(folder) {
    const listing = folderHandle(folder, false).then((handle) => filesUnder(handle, folder));
    return (await listing.catch(ignoreMissing)) ?? [];
  },

  async freeBytes() {
    const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
    return quota - usage;
  },

  // Chromium states 10 GiB whatever the quota is, but will not lengthen a file past the real one.
  async grants(bytes) {
    const trials: FileSystemWritableFileStream[] = [];
    try {
      const file = await fileHandle(['space-trial'], true);
      for (let rest = bytes; rest > 0; rest -= LARGEST_TRIAL_BYTES) {
        const trial = await file.createWritable();
        trials.push(trial);
        await trial.truncate(Math.min(rest, LARGEST_TRIAL_BYTES));
      }
      return true;
    } catch (error) {
      // Any other fault is explained by the download that follows.
      return !(error instanceof DOMException && error.name === 'QuotaExceededError');
    } finally {
      await Promise.allSettled(trials.map((trial) => trial.abort()));
    }
  },

  lock: (name) =>
    new Promise((resolve) => {
      const hold = (lock: Lock | null): Promise<void> | void =>
        lock ? new Promise<void>((release) => resolve(release)) : resolve(undefined);
      navigator.locks
        .request(`bridle-store:${name}`, { ifAvailable: true }, hold)
        .catch(() => resolve(undefined));
    }),

  // Chromium writes to a swap file, which stays if the browser is killed. One that is in use cannot be removed.
  async sweep() {
    for (const key of await opfsStore.list([])) {
      if (key[key.length - 1].endsWith('.crswap')) await opfsStore.remove(key).catch(() => undefined);
    }
  },
};

/** False on plain HTTP, where site data is blocked, in some private windows, and in Safari before 26. */
export async function hasOpfs(): Promise<boolean> {
  try {
    await navigator.storage.getDirectory();
    return 'createWritable' in FileSystemFileHandle.prototype;
  } catch {
    return false;
  }
}

async function filesUnder(folder: FileSystemDirectoryHandle, path: StoreKey): Promise<StoreKey[]> {
  const keys: StoreKey[] = [];
  for await (const entry of folder.values()) {
    const key = [...path, entry.name];
    keys.push(...(entry.kind === 'directory' ? await filesUnder(entry, key) : [key]));
  }
  return keys;
}

const folderHandle = (path: StoreKey, create: boolean): Promise<FileSystemDirectoryHandle> =>
  (create ? makeFolder : findFolder)(['bridle', STORE_FORMAT, ...path]);

async function fileHandle(key: StoreKey, create: boolean): Promise<FileSystemFileHandle> {
  return (await folderHandle(key.slice(0, -1), create)).getFileHandle(key[key.length - 1], { create });
}

function ignoreMissing(error: unknown): undefined {
  if (error instanceof DOMException && error.name === 'NotFoundError') return undefined;
  throw error;
}
