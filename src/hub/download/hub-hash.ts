import { blobOf } from '../store/file-store.ts';
import { unescaped } from '../model-address.ts';
import { fetchFile, type Download } from './fetch-file.ts';

const HUB_FILE = /^(.*\/)([^/]+\/[^/]+)\/resolve\/([^/]+)\/(.*\/)?([^/]+)$/;
const MAX_LISTING_BYTES = 16e6;

export const WEIGHTS = /\.(safetensors|bin|gguf)$/i;

const sha256In = (tag: unknown): string | undefined =>
  /^(?:W\/)?"?([\da-f]{64})"?$/i.exec(String(tag))?.[1].toLowerCase();

export function mayHaveHash({ origin }: Download): boolean {
  if (!origin) return false;
  const { pathname } = origin.url;
  return Boolean(sha256In(origin.answer.linkedTag)) || (WEIGHTS.test(pathname) && HUB_FILE.test(pathname));
}

/**
 * Whether the hub gives a SHA-256 for a download that `mayHaveHash`, and it is not `digest`. It gives one in a header of its redirect, and in
 * its list of files. A mirror gives it as the ETag, but the ETag of Hugging Face's Xet storage is another hash of the
 * same length, and that of any other host may be anything.
 */
export async function contradictsHub(
  { origin }: Download,
  digest: string,
  signal: AbortSignal,
): Promise<boolean> {
  if (!origin) return false;
  const { url, answer } = origin;
  const linked = sha256In(answer.linkedTag);
  if (linked) return linked !== digest;

  const { headers, url: finalUrl } = answer.response;
  const tag = sha256In(headers.get('ETag'));
  if (tag === digest) return false;
  // Xet's addresses hold its hash.
  const isOfXet =
    tag && (headers.get('X-Xet-Hash') === tag || (/xet/i.test(finalUrl) && finalUrl.includes(tag)));
  const expected = (await listedHash(url, signal)) ?? (isOfXet ? undefined : tag);
  signal.throwIfAborted();
  return expected !== undefined && expected !== digest;
}

/** Many mirrors list nothing. */
async function listedHash(url: URL, signal: AbortSignal): Promise<string | undefined> {
  const [, hub, repository, revision, folder = '', name] = HUB_FILE.exec(url.pathname) ?? [];
  const listing = new URL(`${url.origin}${hub}api/models/${repository}/tree/${revision}?recursive=true`);
  try {
    const download = await fetchFile(listing, signal);
    if (!download || (download.size ?? 0) > MAX_LISTING_BYTES) return undefined;
    const entries: { path: string; lfs?: { oid: string } }[] = JSON.parse(
      await (await blobOf(download.chunks)).text(),
    );
    return sha256In(entries.find(({ path }) => path === unescaped(folder + name))?.lfs?.oid);
  } catch {
    return undefined;
  }
}
