import type { FileStore } from './file-store.ts';
import { memoryStore } from './memory-store.ts';
import { HUGGING_FACE, type Platform } from '../model-folder.ts';
import { hasOpfs, opfsStore } from './opfs-store.ts';

let chosen: Promise<FileStore> | undefined;
const choose = (): Promise<FileStore> =>
  (chosen ??= hasOpfs().then((found) => (found ? opfsStore : memoryStore())));

const store: FileStore = {
  open: async (key) => (await choose()).open(key),
  write: async (key, chunks) => (await choose()).write(key, chunks),
  remove: async (key) => (await choose()).remove(key),
  list: async (folder) => (await choose()).list(folder),
  freeBytes: async () => (await choose()).freeBytes(),
  grants: async (bytes) => (await choose()).grants?.(bytes) ?? true,
  lock: async (name) => (await choose()).lock(name),
  sweep: async () => (await choose()).sweep?.(),
};

export const platform: Platform = {
  store: () => store,
  placeOf: () => "under Manage in the page, or with this site's data",
  defaultHub: () => HUGGING_FACE,
  redirects: 'follow',
  sha256: async () => (await import('./wasm-sha256.ts')).wasmSha256(),
  tokenFor: () => undefined,
  localFolder: async () => undefined,
  localGguf: async () => undefined,
  ollamaGguf: async () => undefined,
  ollamaNames: async () => [],
};
