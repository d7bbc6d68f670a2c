import { EngineError } from '../request/engine-error.ts';
import { readText, type FileStore, type StoredFile, type StoreKey } from './store/file-store.ts';

export const HUGGING_FACE = 'https://huggingface.co';

/** Told of a download as it happens; told nothing when the file was stored already. */
export interface DownloadWatcher {
  /** `size` is absent when the server does not state it. It is called again if the file has to start afresh. */
  start(size: number | undefined): void;
  /** Gets the whole file in order, with any part that an earlier download had kept. The download waits for it. */
  chunk(bytes: Uint8Array): void | Promise<void>;
}

/** One model's files, wherever they live. */
export interface ModelFolder {
  /** A URL ending in a slash, or a path. */
  readonly location: string;
  /** The file, checked to be whole; undefined when the model has none of that name. */
  open(name: string, watcher?: DownloadWatcher): Promise<StoredFile | undefined>;
  /** As much of a file as checking it takes, which is its header. The rest is not fetched, and nothing is stored. */
  peek(name: string): Promise<StoredFile | undefined>;
  /** Whether the model has such a file, without downloading it. */
  has(name: string): Promise<boolean>;
  /** What is at hand with no network, unchecked. 'absent' when the model is known to have no such file. */
  stored(name: string): Promise<StoredFile | 'absent' | undefined>;
  /** Bridle's copy of the files. A folder that is read where it lies has none. */
  readonly copy?: FolderCopy;
}

export interface FolderCopy {
  remove(name: string): Promise<void>;
  clear(): Promise<void>;
  /** How much an unfinished download of the file has kept. */
  begunBytes(name: string): Promise<number>;
  /** Whether the file counts as absent though its host has never said so plainly. */
  doubtsAbsence(name: string): Promise<boolean>;
  /** Asks the host about a stored file, and replaces or removes one that differs. Resolves to whether it did. */
  mend(name: string): Promise<boolean>;
}

/** A GGUF on this machine, which is read where it lies. */
export interface LocalGguf {
  folder: ModelFolder;
  parts: string[];
  /** What Ollama keeps beside the file: a chat template, and the texts that end a reply. */
  ollama?: { goTemplate?: string; stop?: string[] };
}

export interface Hasher {
  update(bytes: Uint8Array): unknown;
  digest(encoding: 'hex'): string;
}

/** What differs between a browser and Node. Import it from `#platform`. */
export interface Platform {
  store(): FileStore;
  /** Where the user finds a stored folder, worded to follow "delete it". */
  placeOf(folder: StoreKey): string;
  defaultHub(): string;
  /** A page is not shown a redirect, and so not the hash that Hugging Face gives with one. */
  readonly redirects: 'manual' | 'follow';
  sha256(): Promise<Hasher>;
  /** The access token that may be sent to `url`. */
  tokenFor(url: URL): string | undefined;
  /** Undefined when `path` is no folder on this machine. */
  localFolder(path: string): Promise<ModelFolder | undefined>;
  /** Undefined unless `path` is a GGUF file on this machine, or a folder whose only model is one. */
  localGguf(path: string): Promise<LocalGguf | undefined>;
  /** Undefined when the user's Ollama has no model of that name. */
  ollamaGguf(name: string): Promise<LocalGguf | undefined>;
  ollamaNames(): Promise<string[]>;
}

export type JsonObject = Record<string, unknown>;

export async function requireFile(folder: ModelFolder, name: string): Promise<StoredFile> {
  const file = await folder.open(name);
  if (file) return file;
  throw missingFile(folder, name);
}

export function missingFile(folder: ModelFolder, name: string): EngineError {
  const formats = /\.safetensors$|^tokenizer\.json$/.test(name)
    ? ' Weights as .bin or .onnx files are not read. For a GGUF, name its file or its quantisation.'
    : '';
  return new EngineError(
    'model_not_found',
    `There is no ${name} in ${folder.location}. Check the model's name, and that it has this file.${formats}`,
  );
}

export async function requireJson(folder: ModelFolder, name: string): Promise<JsonObject> {
  return JSON.parse(await readText(await requireFile(folder, name)));
}

/** Undefined when it is not stored, or is damaged: the next load fetches it again. */
export async function storedJson(folder: ModelFolder, name: string): Promise<JsonObject | undefined> {
  const file = await folder.stored(name);
  if (typeof file !== 'object') return undefined;
  return readText(file)
    .then((text) => JSON.parse(text) ?? undefined)
    .catch(() => undefined);
}

export async function optionalJson(folder: ModelFolder, name: string): Promise<JsonObject | undefined> {
  const file = await folder.open(name);
  return file && JSON.parse(await readText(file));
}
