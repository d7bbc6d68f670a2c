import { platform } from '#platform';
import { EngineError } from '../../request/engine-error.ts';
import type { DownloadWatcher } from '../model-folder.ts';
import type { Draft } from '../store/draft.ts';
import type { Shelf } from '../store/shelf.ts';
import { requireSpace } from '../store/space.ts';
import type { Download } from './fetch-file.ts';
import { contradictsHub, mayHaveHash } from './hub-hash.ts';

export class WrongHash extends EngineError {}

interface Destination {
  shelf: Shelf;
  url: URL;
  name: string;
  /** Where the bytes gather until the file is whole, so that they outlast a failure. */
  draft?: Draft;
}

/** Puts a download on the shelf once it is whole and has the hash that its hub gives. */
export async function keepDownload(
  download: Download,
  { shelf, url, name, draft }: Destination,
  signal: AbortSignal,
  watcher?: DownloadWatcher,
): Promise<void> {
  const { size, chunks, resumes, edition } = download;
  const hasher = mayHaveHash(download) ? await platform.sha256() : undefined;

  async function take(chunk: Uint8Array): Promise<void> {
    hasher?.update(chunk);
    await watcher?.chunk(chunk);
    signal.throwIfAborted();
  }

  async function* arriving(): Download['chunks'] {
    for await (const chunk of chunks) {
      yield chunk;
      await take(chunk);
    }
    if (hasher && (await contradictsHub(download, hasher.digest('hex'), signal))) {
      const advice = 'It was not kept: try again, or use another hub.';
      throw new WrongHash(
        'model_damaged',
        `${url} does not have the SHA-256 that its hub gives for it. ${advice}`,
      );
    }
  }

  if (!resumes) await draft?.discard();
  await requireSpace((size ?? 0) - ((await draft?.kept())?.bytes ?? 0), name, url);
  watcher?.start(size);
  if (!draft || !edition) return shelf.write(url, arriving());

  if (!resumes) await draft.begin(edition);
  for await (const chunk of draft.read()) await take(chunk);
  await draft.append(arriving()).catch(async (error: unknown) => {
    if (error instanceof WrongHash) await draft.discard();
    throw error;
  });
  await shelf.adopt(url, draft);
}
