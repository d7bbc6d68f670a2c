import { platform } from '#platform';
import { pause } from '../../async/retry.ts';
import { chunksOf, readText, writeText, type Chunks, type StoredFile, type StoreKey } from './file-store.ts';
import { segmentAppender } from './segments.ts';

// The draft of the file at KEY is the folder `drafts/KEY`. It holds a label, and files named for the byte that each
// starts at: one on a disk, and many in a browser.

const ROOT = 'drafts';
const LABEL = 'label';
const LABEL_VERSION = 1;
/** A download that has just been cancelled takes a moment to let go. */
const LOCK_TRIES = 10;
const LOCK_RETRY_SECONDS = 0.1;

/** Which content an address had when its download began. */
export interface Edition {
  tag: string;
  size: number;
}

interface Segment {
  key: StoreKey;
  file: StoredFile;
}

const lockOn = (file: StoreKey): Promise<(() => void) | undefined> => platform.store().lock(file.join('/'));
const sizeOf = (segments: Segment[]): number => segments.reduce((sum, { file }) => sum + file.size, 0);

/** Those that join up from the first byte. */
async function segmentsIn(folder: StoreKey): Promise<Segment[]> {
  const segments: Segment[] = [];
  for (let start = 0; ;) {
    const key = [...folder, String(start)];
    const file = await platform.store().open(key);
    if (!file?.size) return segments;
    segments.push({ key, file });
    start += file.size;
  }
}

async function empty(folder: StoreKey): Promise<void> {
  const store = platform.store();
  // Without its label, what a kill leaves of the rest is never used.
  await store.remove([...folder, LABEL]);
  for (const key of await store.list(folder)) if (key.length === folder.length + 1) await store.remove(key);
}

async function editionIn(folder: StoreKey): Promise<Edition | undefined> {
  const file = await platform.store().open([...folder, LABEL]);
  const label = await (file && readText(file).then(JSON.parse))?.catch(() => undefined);
  return label?.version === LABEL_VERSION ? { tag: label.tag, size: label.size } : undefined;
}

/** The start of a file that is being downloaded. It has one owner at a time, who must `release` it. */
export class Draft {
  readonly #folder: StoreKey;
  readonly release: () => void;

  private constructor(file: StoreKey, release: () => void) {
    this.#folder = [ROOT, ...file];
    this.release = release;
  }

  /** Undefined while another download has it, and in a store that keeps no drafts. */
  static async open(file: StoreKey, signal: AbortSignal): Promise<Draft | undefined> {
    for (let tries = 0; tries < LOCK_TRIES; tries++) {
      const release = await lockOn(file);
      if (release) return new Draft(file, release);
      if (!(await editionIn([ROOT, ...file]))) break;
      await pause(LOCK_RETRY_SECONDS, signal);
    }
    return undefined;
  }

  /** What has been kept, if anything. */
  async kept(): Promise<{ edition: Edition; bytes: number } | undefined> {
    const edition = await editionIn(this.#folder);
    const bytes = sizeOf(await segmentsIn(this.#folder));
    return edition && bytes > 0 && bytes <= edition.size ? { edition, bytes } : undefined;
  }

  async *read(): AsyncGenerator<Uint8Array<ArrayBuffer>> {
    for (const { file } of await segmentsIn(this.#folder)) yield* chunksOf(file);
  }

  /** Of a draft that is empty. */
  begin(edition: Edition): Promise<void> {
    const label = JSON.stringify({ version: LABEL_VERSION, ...edition });
    return writeText(platform.store(), [...this.#folder, LABEL], label);
  }

  /** If `chunks` throws, those that came before are kept. */
  async append(chunks: Chunks): Promise<void> {
    const store = platform.store();
    const appender =
      (await store.inPlace?.openEnd([...this.#folder, '0'])) ??
      segmentAppender(store, this.#folder, sizeOf(await segmentsIn(this.#folder)));
    try {
      for await (const chunk of chunks) await appender.append(chunk);
    } finally {
      await appender.close();
    }
  }

  async moveTo(key: StoreKey): Promise<void> {
    const store = platform.store();
    const segments = await segmentsIn(this.#folder);
    if (store.inPlace) await store.inPlace.move(segments[0].key, key);
    else await store.write(key, (await hasRoomFor(sizeOf(segments))) ? this.read() : usedUp(segments));
    await this.discard();
  }

  discard(): Promise<void> {
    return empty(this.#folder);
  }
}

async function hasRoomFor(bytes: number): Promise<boolean> {
  const store = platform.store();
  return bytes < (await store.freeBytes()) && (await store.grants?.(bytes)) !== false;
}

/** Where there is no room for a second copy, each segment gives up its own before it is written again. */
async function* usedUp(segments: Segment[]): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  for (const { key, file } of segments) {
    const bytes = await file.read(0, file.size);
    await platform.store().remove(key);
    yield bytes;
  }
}

export async function draftBytes(file: StoreKey): Promise<number> {
  return sizeOf(await segmentsIn([ROOT, ...file]));
}

/** Removes the drafts at or under `place` whose file passes the test, but for those that are being written. */
export async function removeDrafts(place: StoreKey, test: (file: StoreKey) => boolean): Promise<void> {
  const files = (await platform.store().list([ROOT, ...place])).map((key) => key.slice(1, -1)).filter(test);
  for (const file of new Map(files.map((key) => [key.join('/'), key])).values()) {
    const release = await lockOn(file);
    if (release) await empty([ROOT, ...file]).finally(release);
  }
}
