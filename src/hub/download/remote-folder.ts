import { EngineError, messageOf } from '../../request/engine-error.ts';
import { fetchFile, type Download } from './fetch-file.ts';
import { fetchIfPresent } from './fetch-if-present.ts';
import { findDamage } from './file-damage.ts';
import type { StoredFile } from '../store/file-store.ts';
import type { DownloadWatcher, ModelFolder } from '../model-folder.ts';
import { storeShelf, type Shelf } from '../store/shelf.ts';
import { requireSpace } from '../store/space.ts';
import { streamedFile } from './streamed-file.ts';
import { SPECIAL_TOKENS, TOOL_TEMPLATE } from '../tokenizer-config.ts';

/** A copy in the store's first layout has no record of these, and opens without them. */
const LATER_FILES = [SPECIAL_TOKENS, TOOL_TEMPLATE];
/** Many models lack these. Their absence is stored too, so that a stored model loads with no network. */
const OPTIONAL_FILES = new Set([
  'generation_config.json',
  'tokenizer_config.json',
  'chat_template.jinja',
  'model.safetensors.index.json',
  ...LATER_FILES,
]);
const WEIGHTS = /\.(safetensors|bin|gguf)$/i;

export interface FolderOptions {
  signal?: AbortSignal;
  shelf?: Shelf;
  /** Where a file that is not stored comes from. Default: the network. */
  source?: (name: string, signal: AbortSignal) => Promise<Download | undefined>;
  /** `source` reads the user's own files, so a second try would meet the same damage. */
  isLocal?: boolean;
  /** What a format finds wrong with a whole file that passes the usual checks, worded to follow its name. */
  findDamage?: (file: StoredFile) => Promise<string | undefined>;
}

export function hubFolderUrl(hub: string, repository: string, revision = 'main'): URL {
  return folderUrl(`${hub.replace(/\/+$/, '')}/${repository}/resolve/${revision}`);
}

/** In a browser, `address` may be relative to the site. */
export function webUrl(address: string): URL {
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new EngineError('invalid_request', `"${address}" is not a web address. Start it with https://.`);
  }
  return url;
}

export function folderUrl(address: string): URL {
  const url = webUrl(address);
  if (!url.pathname.endsWith('/')) url.pathname += '/';
  return url;
}

/** `name` may have folders in it, and any character. */
export function fileUrl(folder: URL | string, name: string): URL {
  return new URL(name.split('/').map(encodeURIComponent).join('/'), folder);
}

/** The files under `base`, each downloaded once and read from the shelf from then on. */
export function remoteFolder(base: URL, options: FolderOptions = {}): ModelFolder {
  const { signal, shelf = storeShelf } = options;
  const urlOf = (name: string): URL => fileUrl(base, name);
  const absenceOf = (name: string): URL => urlOf(`${name}.absent`);
  const source = options.source ?? ((name, transfer) => fromNetwork(base, name, transfer));

  async function damageOf(name: string, file: StoredFile): Promise<string | undefined> {
    return (await findDamage(name, file)) ?? options.findDamage?.(file);
  }

  async function recordOf(name: string): ReturnType<ModelFolder['stored']> {
    return (await shelf.open(urlOf(name))) ?? ((await shelf.open(absenceOf(name))) && 'absent');
  }

  /** Any other copy records the later files before it fetches `tokenizer.json`. */
  async function hasFirstLayout(): Promise<boolean> {
    const [tokenizer, ...later] = await Promise.all(['tokenizer.json', ...LATER_FILES].map(recordOf));
    return Boolean(tokenizer) && !later.some(Boolean);
  }

  async function stored(name: string): ReturnType<ModelFolder['stored']> {
    return LATER_FILES.includes(name) && (await hasFirstLayout()) ? 'absent' : recordOf(name);
  }

  async function openOrDownload(
    name: string,
    transfer: AbortSignal,
    watcher?: DownloadWatcher,
  ): Promise<StoredFile | undefined> {
    const url = urlOf(name);
    const kept = await stored(name);
    if (kept === 'absent') return undefined;
    if (kept && !(await damageOf(name, kept))) return kept;
    if (kept) await shelf.remove(url);

    const download = await source(name, transfer);
    if (!download) {
      if (OPTIONAL_FILES.has(name)) await shelf.write(absenceOf(name), [new TextEncoder().encode('404')]);
      return undefined;
    }
    await requireSpace(download.size ?? 0, name);
    await shelf.write(url, watched(download, transfer, watcher));

    const file = await shelf.open(url);
    const damage = file ? await damageOf(name, file) : 'is empty';
    if (!damage) return file;
    await shelf.remove(url);
    throw notKept(url, damage, options);
  }

  async function peek(name: string, transfer: AbortSignal): Promise<StoredFile | undefined> {
    const download = await source(name, transfer);
    if (!download) return undefined;
    const file = streamedFile(download);
    const damage = await damageOf(name, file);
    if (damage) throw notKept(urlOf(name), damage, options);
    return file;
  }

  async function has(name: string, transfer: AbortSignal): Promise<boolean> {
    const kept = await stored(name);
    if (kept) return kept !== 'absent';
    return (await (options.source?.(name, transfer) ?? fetchIfPresent(base, name, transfer))) !== undefined;
  }

  async function withTransfer<Result>(
    name: string,
    work: (transfer: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const finished = new AbortController();
    try {
      return await work(AbortSignal.any(signal ? [signal, finished.signal] : [finished.signal]));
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
  }

  return {
    location: base.href,
    stored,
    copy: { remove: (name) => shelf.remove(urlOf(name)), clear: () => shelf.clear(base) },
    peek: (name) => withTransfer(name, (transfer) => peek(name, transfer)),
    has: (name) => withTransfer(name, (transfer) => has(name, transfer)),
    open: (name, watcher) => withTransfer(name, (transfer) => openOrDownload(name, transfer, watcher)),
  };
}

function fromNetwork(base: URL, name: string, signal: AbortSignal): Promise<Download | undefined> {
  return WEIGHTS.test(name) ? fetchFile(fileUrl(base, name), signal) : fetchIfPresent(base, name, signal);
}

function notKept(url: URL, damage: string, { isLocal }: FolderOptions): EngineError {
  const advice = isLocal ? 'use another copy' : 'try again, or use another copy';
  return new EngineError('model_damaged', `${url} ${damage}. It was not kept: ${advice}.`);
}

async function* watched(
  { size, chunks }: Download,
  signal: AbortSignal,
  watcher?: DownloadWatcher,
): Download['chunks'] {
  watcher?.start(size);
  for await (const chunk of chunks) {
    await watcher?.chunk(chunk);
    signal.throwIfAborted();
    yield chunk;
  }
}
