import type { ModelRecord } from '@mlc-ai/web-llm';
import { findDamage } from '../../models/file-damage.ts';
import { blobFile } from '../../models/file-store.ts';
import type { JsonObject } from '../../models/model-folder.ts';

/** web-llm keeps its downloads here, by URL, and never checks or refetches them. */
const CACHES = ['webllm/config', 'webllm/wasm', 'webllm/model'];

export async function readCachedJson(url: string): Promise<JsonObject | undefined> {
  return (await caches.match(url, { cacheName: 'webllm/model' }))?.json();
}

/** Removes what would break every later load of this model, and returns its URLs. */
export async function evictDamagedFiles({ model: base, model_lib: library }: ModelRecord): Promise<string[]> {
  const index = await readCachedJson(`${base}tensor-cache.json`).catch(() => undefined);
  const shards = (index?.records ?? []) as { dataPath: string; nbytes: number }[];
  const shardSizes = new Map(shards.map(({ dataPath, nbytes }) => [base + dataPath, nbytes]));

  const evicted: string[] = [];
  for (const name of CACHES) {
    const cache = await caches.open(name);
    for (const { url } of await cache.keys()) {
      const body =
        url.startsWith(base) || url === library ? await (await cache.match(url))?.blob() : undefined;
      if (!body) continue;
      if (body.size < (shardSizes.get(url) ?? 0) || (await findDamage(url, blobFile(body)))) {
        await cache.delete(url);
        evicted.push(url);
      }
    }
  }
  return evicted;
}
