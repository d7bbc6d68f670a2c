import { blobFile, blobOf } from '../../hub/store/file-store.ts';
import { storeShelf, type Shelf } from '../../hub/store/shelf.ts';

// web-llm reads its files from these caches, and fetches only what they lack. We fill them beforehand, so that
// files are checked, counted and cancelled like any others, and may come from any host or from a folder.
const MODEL_CACHE = 'webllm/model';
const LIBRARY_CACHE = 'webllm/wasm';
const CONFIG_CACHE = 'webllm/config';

/** The name under which web-llm looks for the files in `folder`. It adds a revision to an address with none. */
export function modelKey(folder: string): string {
  return /.+\/resolve\/.+\//.test(folder) ? folder : `${folder}resolve/main/`;
}

/** web-llm skips its cache for an address with this word in it. */
export function libraryKey(url: URL): string {
  return url.href.replaceAll('localhost', 'local-host');
}

/** Undefined for a file that web-llm does not read. */
function placeOf(url: URL): { cacheName: string; key: string } | undefined {
  if (!('caches' in globalThis)) return undefined;
  const name = url.pathname.slice(url.pathname.lastIndexOf('/') + 1);
  if (name.endsWith('.wasm')) return { cacheName: LIBRARY_CACHE, key: libraryKey(url) };
  if (!/^(tokenizer|tensor-cache|ndarray-cache)\.json$|\.bin$/.test(name)) return undefined;
  // Older conversions have the same index under another name, which web-llm no longer asks for.
  const key = modelKey(new URL('.', url).href) + name.replace('ndarray-cache', 'tensor-cache');
  return { cacheName: MODEL_CACHE, key };
}

export const cacheShelf: Shelf = {
  async open(url) {
    const place = placeOf(url);
    if (!place) return storeShelf.open(url);
    const response = await caches.match(place.key, { cacheName: place.cacheName });
    return response && blobFile(await response.blob());
  },

  async write(url, chunks) {
    const place = placeOf(url);
    if (!place) return storeShelf.write(url, chunks);
    await (await caches.open(place.cacheName)).put(place.key, new Response(await blobOf(chunks)));
  },

  async adopt(url, draft) {
    if (!placeOf(url)) return storeShelf.adopt(url, draft);
    await cacheShelf.write(url, draft.read());
    await draft.discard();
  },

  async remove(url) {
    const place = placeOf(url);
    if (!place) return storeShelf.remove(url);
    await (await caches.open(place.cacheName)).delete(place.key);
  },

  async clear(folder) {
    const keys = [modelKey(folder.href), libraryKey(folder)];
    for (const name of 'caches' in globalThis ? [MODEL_CACHE, LIBRARY_CACHE, CONFIG_CACHE] : []) {
      const cache = await caches.open(name);
      for (const { url } of await cache.keys())
        if (keys.includes(new URL('.', url).href)) await cache.delete(url);
    }
    await storeShelf.clear(folder);
  },
};

export async function cacheConfig(folder: string, config: object): Promise<void> {
  await (
    await caches.open(CONFIG_CACHE)
  ).put(`${modelKey(folder)}mlc-chat-config.json`, Response.json(config));
}
