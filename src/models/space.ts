import { platform } from '#platform';
import { EngineError } from '../errors/engine-error.ts';
import { formatBytes } from './file-store.ts';

export async function requireSpace(bytes: number, what: string): Promise<void> {
  const free = await platform.store().freeBytes();
  if (bytes <= free) return;
  throw new EngineError(
    'storage_failed',
    `${what} needs ${formatBytes(bytes)} of storage and ${formatBytes(Math.max(free, 0))} is free. ` +
      'Delete a stored model or free some space, or choose a smaller model.',
  );
}
