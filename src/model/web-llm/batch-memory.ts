import { platform } from '#platform';
import { readText, writeText } from '../../hub/store/file-store.ts';

const KEY = ['batch-sizes.json'];
const MAX_REMEMBERED = 100;

/** Runs `check` once for each `setup`. Where storage fails, the only loss is that it runs again. */
export async function rememberBatchSize(setup: string, check: () => Promise<number>): Promise<number> {
  const sizes = await readSizes().catch(() => new Map<string, number>());
  const known = sizes.get(setup);
  if (known !== undefined && Number.isInteger(known) && known >= 1) return known;

  const size = await check();
  const latest = [...sizes.set(setup, size)].slice(-MAX_REMEMBERED);
  await writeText(platform.store(), KEY, JSON.stringify(latest)).catch(() => undefined);
  return size;
}

async function readSizes(): Promise<Map<string, number>> {
  const file = await platform.store().open(KEY);
  return new Map(file && JSON.parse(await readText(file)));
}
