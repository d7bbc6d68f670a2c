import { platform } from '#platform';
import { Draft, draftBytes, removeDrafts } from './draft.ts';
import type { Chunks, StoredFile, StoreKey } from './file-store.ts';
import { TEMPLATE_FOLDER } from '../tokenizer-config.ts';

/** Downloads, by the address that each came from. */
export interface Shelf {
  open(url: URL): Promise<StoredFile | undefined>;
  /** All or nothing. */
  write(url: URL, chunks: Chunks): Promise<void>;
  /** Makes a whole draft the file. */
  adopt(url: URL, draft: Draft): Promise<void>;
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
  adopt: (url, draft) => draft.moveTo(keyOf(url)),
  remove: (url) => platform.store().remove(keyOf(url)),
  async clear(url) {
    const [store, folder] = [platform.store(), keyOf(url)];
    for (const key of await store.list(folder)) {
      if (key.length === folder.length + 1 || key[folder.length] === TEMPLATE_FOLDER) await store.remove(key);
    }
  },
};

/** Unfinished downloads, by address. They are kept in the store whichever shelf their file is for. */
export const drafts = {
  open: (url: URL, signal: AbortSignal): Promise<Draft | undefined> => Draft.open(keyOf(url), signal),
  bytes: (url: URL): Promise<number> => draftBytes(keyOf(url)),
  /** That of a file, or those directly in a folder. */
  remove(url: URL): Promise<void> {
    const key = keyOf(url);
    const length = key.length + Number(url.pathname.endsWith('/'));
    return removeDrafts(key, (file) => file.length === length);
  },
  /** All but those of `spared`. */
  removeOthers(spared: readonly URL[]): Promise<void> {
    const paths = spared.map((url) => keyOf(url).join('/'));
    return removeDrafts([], (file) => !paths.includes(file.join('/')));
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
