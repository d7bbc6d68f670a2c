import { platform } from '#platform';
import type { Chunks, StoredFile, StoreKey } from './file-store.ts';
import { TEMPLATE_FOLDER } from '../tokenizer-config.ts';

/** Downloads, by the address that each came from. */
export interface Shelf {
  open(url: URL): Promise<StoredFile | undefined>;
  /** All or nothing. */
  write(url: URL, chunks: Chunks): Promise<void>;
  remove(url: URL): Promise<void>;
  /** Removes the files directly in `folder`, and its templates. Any other folder within it may be another model. */
  clear(folder: URL): Promise<void>;
}

const ROOT = 'files';

function keyOf(url: URL): StoreKey {
  return [ROOT, ...[url.host, ...url.pathname.split('/')].filter(Boolean).map(encodeURIComponent)];
}

export const storeShelf: Shelf = {
  open: (url) => platform.store().open(keyOf(url)),
  write: (url, chunks) => platform.store().write(keyOf(url), chunks),
  remove: (url) => platform.store().remove(keyOf(url)),
  async clear(url) {
    const [store, folder] = [platform.store(), keyOf(url)];
    for (const key of await store.list(folder)) {
      if (key.length === folder.length + 1 || key[folder.length] === TEMPLATE_FOLDER) await store.remove(key);
    }
  },
};

/** Where the user finds what was downloaded from `folder`, worded to follow "delete it". */
export const placeOnShelf = (folder: URL): string => platform.placeOf(keyOf(folder));

/** The path of each stored file within `folder`, or with no folder, `HOST/PATH`: the store keeps no scheme. */
export async function storedPaths(folder?: URL): Promise<string[]> {
  const root = folder ? keyOf(folder) : [ROOT];
  const keys = await platform.store().list(root);
  return keys.map((key) => key.slice(root.length).map(decodeURIComponent).join('/')).sort();
}
