import { blobFile, STORE_FORMAT, type FileStore, type StoreKey } from './file-store.ts';

/** Downloads in the origin's private file system, which takes far larger files than the Cache API. */
export const opfsStore: FileStore = {
  async open(key) {
    const file = await fileHandle(key, false).then((handle) => handle.getFile(), ignoreMissing);
    // A file is empty from its creation until its writer closes.
    return file?.size ? blobFile(file) : undefined;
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
    const handle = await folderHandle(folder, false).catch(ignoreMissing);
    return handle ? filesUnder(handle, folder) : [];
  },

  async freeBytes() {
    const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
    return quota - usage;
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

async function folderHandle(path: StoreKey, create: boolean): Promise<FileSystemDirectoryHandle> {
  let folder = await navigator.storage.getDirectory();
  for (const name of ['bridle', STORE_FORMAT, ...path]) {
    folder = await folder.getDirectoryHandle(name, { create });
  }
  return folder;
}

async function fileHandle(key: StoreKey, create: boolean): Promise<FileSystemFileHandle> {
  return (await folderHandle(key.slice(0, -1), create)).getFileHandle(key[key.length - 1], { create });
}

function ignoreMissing(error: unknown): undefined {
  if (error instanceof DOMException && error.name === 'NotFoundError') return undefined;
  throw error;
}
