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
    await parentFolder(key, false)
      .then((folder) => folder.removeEntry(key[key.length - 1]))
      .catch(ignoreMissing);
  },

  async freeBytes() {
    const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
    return quota - usage;
  },
};

async function parentFolder(key: StoreKey, create: boolean): Promise<FileSystemDirectoryHandle> {
  let folder = await navigator.storage.getDirectory();
  for (const name of ['bridle', STORE_FORMAT, ...key.slice(0, -1)]) {
    folder = await folder.getDirectoryHandle(name, { create });
  }
  return folder;
}

async function fileHandle(key: StoreKey, create: boolean): Promise<FileSystemFileHandle> {
  return (await parentFolder(key, create)).getFileHandle(key[key.length - 1], { create });
}

function ignoreMissing(error: unknown): undefined {
  if (error instanceof DOMException && error.name === 'NotFoundError') return undefined;
  throw error;
}
