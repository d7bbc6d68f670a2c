import { platform } from '#platform';
import { EngineError } from '../../request/engine-error.ts';
import { formatBytes } from '../format-bytes.ts';
import { drafts } from './shelf.ts';

/** Goes by the stated free space, which is quick to ask for. `bytes` are those that `url` still lacks. */
export async function requireSpace(bytes: number, what: string, url: URL): Promise<void> {
  await requireRoom([url], () => statedShortage(bytes, what));
}

/** Also has the store show that it would take that much. `urls` are the model's files. */
export async function requireModelSpace(bytes: number, urls: readonly URL[]): Promise<void> {
  await requireRoom(urls, async () => {
    const stated = await statedShortage(bytes, 'This model');
    if (stated || (await platform.store().grants?.(bytes)) !== false) return stated;
    return shortage('This model', bytes, 'the browser allows less, as a private window may');
  });
}

/** What other downloads left unfinished gives way to the one that is wanted now. */
async function requireRoom(
  spared: readonly URL[],
  findShortage: () => Promise<Error | undefined>,
): Promise<void> {
  if (!(await findShortage())) return;
  await drafts.removeOthers(spared);
  await platform.store().sweep?.();
  const remaining = await findShortage();
  if (remaining) throw remaining;
}

async function statedShortage(bytes: number, what: string): Promise<Error | undefined> {
  const free = await platform.store().freeBytes();
  return bytes > free ? shortage(what, bytes, `${formatBytes(Math.max(free, 0))} is free`) : undefined;
}

function shortage(what: string, bytes: number, room: string): EngineError {
  return new EngineError(
    'storage_failed',
    `${what} needs ${formatBytes(bytes)} of storage and ${room}. ` +
      'Delete a stored model or free some space, or choose a smaller model.',
  );
}
