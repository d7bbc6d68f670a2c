import { platform } from '#platform';
import { EngineError, messageOf } from '../errors/engine-error.ts';
import { fetchFile, type Download } from './fetch-file.ts';
import { findDamage } from './file-damage.ts';
import { formatBytes, writeText, type FileStore, type StoredFile, type StoreKey } from './file-store.ts';
import type { DownloadWatcher, ModelFolder } from './model-folder.ts';

/** Many models lack these. Their absence is stored too, so that a stored model loads with no network. */
const OPTIONAL_FILES = new Set([
  'generation_config.json',
  'tokenizer_config.json',
  'chat_template.jinja',
  'model.safetensors.index.json',
]);

export function hubFolderUrl(hub: string, repository: string, revision = 'main'): URL {
  return folderUrl(`${hub.replace(/\/+$/, '')}/${repository}/resolve/${revision}`);
}

/** In a browser, `address` may be relative to the site. */
export function folderUrl(address: string): URL {
  const base = globalThis.location?.href;
  const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new EngineError('invalid_request', `"${address}" is not a web address. Start it with https://.`);
  }
  if (!url.pathname.endsWith('/')) url.pathname += '/';
  return url;
}

/** The files under `base`, each downloaded once and read from the store from then on. */
export function remoteFolder(base: URL, signal?: AbortSignal): ModelFolder {
  const store = platform.store();
  return {
    location: base.href,
    async open(name, watcher) {
      const finished = new AbortController();
      try {
        const transfer = AbortSignal.any(signal ? [signal, finished.signal] : [finished.signal]);
        return await openOrDownload(store, new URL(name, base), transfer, watcher);
      } catch (cause) {
        signal?.throwIfAborted();
        if (cause instanceof EngineError) throw cause;
        throw new EngineError(
          'storage_failed',
          `Could not store ${name} (${messageOf(cause)}). ` +
            'Free some space, or allow storage: a private window may have too little.',
          { cause },
        );
      } finally {
        // Closes the connection of a body that was left unread.
        finished.abort();
      }
    },
  };
}

async function openOrDownload(
  store: FileStore,
  url: URL,
  signal: AbortSignal,
  watcher?: DownloadWatcher,
): Promise<StoredFile | undefined> {
  const folder = [url.host, ...url.pathname.split('/')].filter(Boolean).map(encodeURIComponent);
  const name = folder.pop() ?? '';
  const key: StoreKey = ['files', ...folder, name];
  const absenceKey: StoreKey = ['files', ...folder, `${name}.absent`];

  const stored = await store.open(key);
  if (stored && !(await findDamage(name, stored))) return stored;
  if (stored) await store.remove(key);
  if (await store.open(absenceKey)) return undefined;

  const download = await fetchFile(url, signal);
  if (!download) {
    if (OPTIONAL_FILES.has(name)) await writeText(store, absenceKey, '404');
    return undefined;
  }
  await requireSpace(store, download.size ?? 0, name);
  await store.write(key, watched(download, watcher));

  const file = await store.open(key);
  const damage = file ? await findDamage(name, file) : 'is empty';
  if (!damage) return file;
  await store.remove(key);
  throw new EngineError('model_damaged', `${url} ${damage}. It was not kept: try again, or use another hub.`);
}

async function requireSpace(store: FileStore, bytes: number, what: string): Promise<void> {
  const free = await store.freeBytes();
  if (bytes <= free) return;
  throw new EngineError(
    'storage_failed',
    `${what} needs ${formatBytes(bytes)} of storage and ${formatBytes(free)} is free. ` +
      'Free some space, or choose a smaller model.',
  );
}

async function* watched({ size, chunks }: Download, watcher?: DownloadWatcher): Download['chunks'] {
  watcher?.start(size);
  for await (const chunk of chunks) {
    await watcher?.chunk(chunk);
    yield chunk;
  }
}
