import { platform } from '#platform';
import { EngineError } from '../../request/engine-error.ts';
import { formatBytes } from '../format-bytes.ts';

/** Goes by the stated free space, which is quick to ask for. */
export async function requireSpace(bytes: number, what: string): Promise<void> {
  const free = await platform.store().freeBytes();
  if (bytes > free) throw shortage(what, bytes, `${formatBytes(Math.max(free, 0))} is free`);
}

/** Also has the store show that it would take that much. */
export async function requireModelSpace(bytes: number): Promise<void> {
  await requireSpace(bytes, 'This model');
  if ((await platform.store().grants?.(bytes)) === false) {
    throw shortage('This model', bytes, 'the browser allows less, as a private window may');
  }
}

function shortage(what: string, bytes: number, room: string): EngineError {
  return new EngineError(
    'storage_failed',
    `${what} needs ${formatBytes(bytes)} of storage and ${room}. ` +
      'Delete a stored model or free some space, or choose a smaller model.',
  );
}
