import { blobFile, blobOf, type FileStore, type StoreKey } from './file-store.ts';

/** Lasts as long as the worker or page that made it. For browsers that allow no storage. */
export function memoryStore(): FileStore {
  const files = new Map<string, Blob>();
  const pathOf = (key: StoreKey): string => key.join('/');
  return {
    async open(key) {
      const blob = files.get(pathOf(key));
      return blob?.size ? blobFile(blob) : undefined;
    },
    write: async (key, chunks) => void files.set(pathOf(key), await blobOf(chunks)),
    remove: async (key) => void files.delete(pathOf(key)),
    list: async (folder) =>
      [...files.keys()]
        .filter((path) => path.startsWith(`${pathOf(folder)}/`))
        .map((path) => path.split('/')),
    freeBytes: async () => Infinity,
    // Nothing here outlasts the page, so no download is kept to be resumed.
    lock: async () => undefined,
  };
}
