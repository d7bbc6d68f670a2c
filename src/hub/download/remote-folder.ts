import { withinSeconds } from '../../async/abortable.ts';
import { EngineError, messageOf } from '../../request/engine-error.ts';
import type { DownloadWatcher, ModelFolder } from '../model-folder.ts';
import type { Draft } from '../store/draft.ts';
import { readText, type StoredFile } from '../store/file-store.ts';
import { drafts, storeShelf, type Shelf } from '../store/shelf.ts';
import { absencesOn, LATER_FILES } from './absences.ts';
import { fetchFile, type Download, type KeptPart } from './fetch-file.ts';
import { fetchIfPresent, type Presence } from './fetch-if-present.ts';
import { findDamage } from './file-damage.ts';
import { WEIGHTS } from './hub-hash.ts';
import { keepDownload, WrongHash } from './keep-download.ts';
import { mendStored } from './mend-stored.ts';
import { UnclearAnswer } from './refusal.ts';
import { streamedFile } from './streamed-file.ts';

/** A stored model loads without its hub, so a hub that is only asked to be sure gets this long. */
const SECOND_ASKING_SECONDS = 3;

export interface FolderOptions {
  signal?: AbortSignal;
  shelf?: Shelf;
  /** Where a file is fetched from. Default: the address that it is stored under. */
  addressOf?: (name: string) => URL;
  /** Reads the user's own files, in place of the network. */
  localSource?: (name: string) => Promise<Download | undefined>;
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
  const urlOf = (name: string): URL => fileUrl(base, name);
  const { signal, shelf = storeShelf, addressOf = urlOf, localSource } = options;
  const absences = absencesOn(shelf, urlOf);
  const askedAgain = new Set<string>();
  let isHostAway = Boolean(localSource);

  /** Whether the model would have no chat template of its own without this file. */
  async function holdsTemplate(name: string): Promise<boolean> {
    if (name !== 'chat_template.jinja') return name === 'tokenizer_config.json';
    const config = await shelf.open(urlOf('tokenizer_config.json'));
    return !config || !(await readText(config)).includes('"chat_template"');
  }

  async function source(name: string, transfer: AbortSignal, kept?: KeptPart): Promise<Presence> {
    if (localSource) return localSource(name);
    return WEIGHTS.test(name)
      ? fetchFile(addressOf(name), transfer, kept)
      : fetchIfPresent(addressOf, name, transfer, await holdsTemplate(name));
  }

  /** About a file that is on record. Once the host has failed to answer, it is not waited for again. */
  async function askAgain(name: string, transfer: AbortSignal): Promise<Presence> {
    if (isHostAway) return 'unclear';
    const asking = withinSeconds(
      SECOND_ASKING_SECONDS,
      fetchFile(addressOf(name), transfer),
      () => new Error(),
    );
    return asking.catch((error: unknown) => {
      transfer.throwIfAborted();
      isHostAway = !(error instanceof UnclearAnswer);
      return 'unclear';
    });
  }

  async function damageOf(name: string, file: StoredFile): Promise<string | undefined> {
    return (await findDamage(name, file)) ?? options.findDamage?.(file);
  }

  async function recordOf(name: string): ReturnType<ModelFolder['stored']> {
    return (await shelf.open(urlOf(name))) ?? ((await absences.has(name)) ? 'absent' : undefined);
  }

  /** Any other copy records the later files before it fetches `tokenizer.json`. */
  async function hasFirstLayout(): Promise<boolean> {
    const [tokenizer, ...later] = await Promise.all(['tokenizer.json', ...LATER_FILES].map(recordOf));
    return Boolean(tokenizer) && !later.some(Boolean);
  }

  async function stored(name: string): ReturnType<ModelFolder['stored']> {
    return LATER_FILES.includes(name) && (await hasFirstLayout()) ? 'absent' : recordOf(name);
  }

  async function keep(
    name: string,
    download: Download,
    transfer: AbortSignal,
    watcher?: DownloadWatcher,
    draft?: Draft,
  ): Promise<StoredFile> {
    const url = urlOf(name);
    await keepDownload(download, { shelf, url, name, draft }, transfer, watcher);
    const file = await shelf.open(url);
    const damage = file && (await damageOf(name, file));
    if (file && !damage) return file;
    await shelf.remove(url);
    throw notKept(url, damage ?? 'is empty', options);
  }

  async function download(
    name: string,
    transfer: AbortSignal,
    watcher?: DownloadWatcher,
    draft?: Draft,
  ): Promise<StoredFile | undefined> {
    const found = await source(name, transfer, await draft?.kept());
    if (typeof found !== 'object') return void (await absences.mark(name, found !== 'unclear'));
    return keep(name, found, transfer, watcher, draft).catch((error: unknown) => {
      // The fault may lie in the part that was kept, which has now been dropped.
      if (error instanceof WrongHash && found.resumes) return download(name, transfer, watcher, draft);
      throw error;
    });
  }

  /** If the host has the file after all, it is stored. The model opens as before if anything goes wrong. */
  async function settleAbsence(name: string, transfer: AbortSignal): Promise<StoredFile | undefined> {
    if (askedAgain.has(name) || !(await absences.doubts(name))) return undefined;
    askedAgain.add(name);
    try {
      const found = await askAgain(name, transfer);
      if (found === undefined) await absences.mark(name, true);
      if (typeof found !== 'object') return undefined;
      const file = await keep(name, found, transfer);
      await absences.remove(name);
      return file;
    } catch {
      transfer.throwIfAborted();
      return undefined;
    }
  }

  async function openOrDownload(
    name: string,
    transfer: AbortSignal,
    watcher?: DownloadWatcher,
  ): Promise<StoredFile | undefined> {
    const kept = await stored(name);
    if (kept === 'absent') return settleAbsence(name, transfer);
    if (kept && !(await damageOf(name, kept))) return kept;
    if (kept) await shelf.remove(urlOf(name));

    const draft = WEIGHTS.test(name) && !localSource ? await drafts.open(urlOf(name), transfer) : undefined;
    return download(name, transfer, watcher, draft).finally(draft?.release);
  }

  async function peek(name: string, transfer: AbortSignal): Promise<StoredFile | undefined> {
    const found = await source(name, transfer);
    if (typeof found !== 'object') return undefined;
    const file = streamedFile(found);
    const damage = await damageOf(name, file);
    if (damage) throw notKept(urlOf(name), damage, options);
    return file;
  }

  async function has(name: string, transfer: AbortSignal): Promise<boolean> {
    const kept = await stored(name);
    if (kept) return kept !== 'absent';
    return typeof (await (localSource?.(name) ?? fetchIfPresent(addressOf, name, transfer))) === 'object';
  }

  async function mend(name: string, transfer: AbortSignal): Promise<boolean> {
    const file = await shelf.open(urlOf(name));
    if (!file) return false;
    const found = await askAgain(name, transfer);
    return typeof found === 'object' && mendStored({ shelf, url: urlOf(name), name, file }, found, transfer);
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
    copy: {
      remove: (name) => shelf.remove(urlOf(name)).then(() => drafts.remove(urlOf(name))),
      clear: () => shelf.clear(base).then(() => drafts.remove(base)),
      begunBytes: (name) => drafts.bytes(urlOf(name)),
      doubtsAbsence: absences.doubts,
      mend: (name) => withTransfer(name, (transfer) => mend(name, transfer)),
    },
    peek: (name) => withTransfer(name, (transfer) => peek(name, transfer)),
    has: (name) => withTransfer(name, (transfer) => has(name, transfer)),
    open: (name, watcher) => withTransfer(name, (transfer) => openOrDownload(name, transfer, watcher)),
  };
}

function notKept(url: URL, damage: string, { localSource }: FolderOptions): EngineError {
  const advice = localSource ? 'use another copy' : 'try again, or use another copy';
  return new EngineError('model_damaged', `${url} ${damage}. It was not kept: ${advice}.`);
}
