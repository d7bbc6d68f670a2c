import { platform } from '#platform';
import { Queue } from '../../async/queue.ts';
import { readText, writeText } from '../../hub/store/file-store.ts';

const KEY = ['added-models.json'];
const VERSION = 1;

/** Undefined for a list that a newer version wrote, which must be left as it is. */
async function read(): Promise<string[] | undefined> {
  const file = await platform.store().open(KEY);
  const saved = await (file && readText(file).then(JSON.parse))?.catch(() => undefined);
  if (saved?.version > VERSION) return undefined;
  return Array.isArray(saved?.ids) ? saved.ids.filter((id: unknown) => typeof id === 'string') : [];
}

/** The models that the user added, which stay listed though nothing of them is stored. */
export async function readAddedModels(): Promise<string[]> {
  return (await read().catch(() => undefined)) ?? [];
}

const changes = new Queue();

/** Reads the list afresh, since another tab may have changed it. Where storage fails, it lasts for this visit. */
export async function changeAddedModels(change: (ids: string[]) => string[]): Promise<void> {
  await changes
    .add(async () => {
      const ids = await read();
      if (!ids) return;
      await writeText(
        platform.store(),
        KEY,
        JSON.stringify({ version: VERSION, ids: [...new Set(change(ids))] }),
      );
    })
    .catch(() => undefined);
}
