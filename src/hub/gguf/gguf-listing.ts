import { platform } from '#platform';
import { EngineError } from '../../request/engine-error.ts';
import { fetchFile } from '../download/fetch-file.ts';
import { blobOf } from '../store/file-store.ts';
import { isGgufName } from './gguf-names.ts';
import { hubFolder, type LocateOptions } from '../locate-model.ts';
import { storedJson, type ModelFolder } from '../model-folder.ts';
import { fileUrl, folderUrl } from '../download/remote-folder.ts';
import { storeShelf } from '../store/shelf.ts';

/** The names of a repository's GGUF files, kept beside them so that a quantisation is found with no network. */
export const GGUF_LISTING = 'bridle-gguf-files.json';
const LISTING_VERSION = 1;

export async function storedListing(folder: ModelFolder): Promise<string[] | undefined> {
  const { version, names } = (await storedJson(folder, GGUF_LISTING).catch(() => undefined)) ?? {};
  return version === LISTING_VERSION && Array.isArray(names) ? names.filter(isSafeName) : undefined;
}

/** Asks the hub, and stores its answer. A stored file stays listed though the hub has dropped it. */
export async function refreshListing(repository: string, options: LocateOptions): Promise<string[]> {
  const folder = hubFolder(repository, undefined, options);
  const names = new Set(await fetchListing(repository, options));
  for (const name of (await storedListing(folder)) ?? []) if (await folder.stored(name)) names.add(name);
  if (names.size > 0) {
    const text = JSON.stringify({ version: LISTING_VERSION, names: [...names] });
    // A store that cannot be written is explained by the download that follows.
    await storeShelf
      .write(fileUrl(folder.location, GGUF_LISTING), [new TextEncoder().encode(text)])
      .catch(() => undefined);
  }
  return [...names];
}

async function fetchListing(repository: string, { hub, signal }: LocateOptions): Promise<string[]> {
  const url = new URL(
    `api/models/${repository}/tree/main?recursive=true`,
    folderUrl(hub ?? platform.defaultHub()),
  );
  try {
    const download = await fetchFile(url, signal ?? new AbortController().signal);
    const text = download && (await (await blobOf(download.chunks)).text());
    return text === undefined ? [] : pathsIn(text, url).filter(isSafeName);
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  }
}

function pathsIn(text: string, url: URL): unknown[] {
  try {
    return JSON.parse(text).map((entry: { path: unknown }) => entry.path);
  } catch (cause) {
    throw new EngineError(
      'download_failed',
      `${url} is not a list of files. Give the file's name after the colon, or its URL.`,
      { cause },
    );
  }
}

/** A listing may name only files within its repository. */
export function isSafeName(name: unknown): name is string {
  return typeof name === 'string' && isGgufName(name) && !/(^|\/)[./]|\\/.test(name);
}
