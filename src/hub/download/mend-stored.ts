import { platform } from '#platform';
import { blobFile, blobOf, chunksOf, readText, type StoredFile } from '../store/file-store.ts';
import type { Shelf } from '../store/shelf.ts';
import type { Download } from './fetch-file.ts';
import { findDamage } from './file-damage.ts';
import { contradictsHub, mayHaveHash, WEIGHTS } from './hub-hash.ts';

interface Stored {
  shelf: Shelf;
  url: URL;
  name: string;
  file: StoredFile;
}

/**
 * Resolves to whether a stored file differed from the host's. A small file is replaced, if the host's is sound.
 * Weights are held to the hub's hash, with no download, and are removed if they fail.
 */
export async function mendStored(
  { shelf, url, name, file }: Stored,
  hosts: Download,
  signal: AbortSignal,
): Promise<boolean> {
  if (WEIGHTS.test(name)) {
    if (!mayHaveHash(hosts)) return false;
    const hasher = await platform.sha256();
    for await (const chunk of chunksOf(file)) {
      signal.throwIfAborted();
      hasher.update(chunk);
    }
    const isWrong = await contradictsHub(hosts, hasher.digest('hex'), signal);
    if (isWrong) await shelf.remove(url);
    return isWrong;
  }
  const fresh = blobFile(await blobOf(hosts.chunks));
  if ((await findDamage(name, fresh)) || (await readText(fresh)) === (await readText(file))) return false;
  await shelf.write(url, chunksOf(fresh));
  return true;
}
