import { open, stat, type FileHandle } from 'node:fs/promises';
import { EngineError } from '../../request/engine-error.ts';
import type { StoredFile } from './file-store.ts';

/** A load makes hundreds of reads in a row, which share one handle. Nobody has to close a `StoredFile`. */
const CLOSE_AFTER_IDLE_MS = 200;

export async function openDiskFile(path: string): Promise<StoredFile | undefined> {
  const status = await stat(path).catch(ignoreMissing);
  if (!status?.isFile()) return undefined;
  const { size } = status;
  let handle: Promise<FileHandle> | undefined;
  let idle: NodeJS.Timeout | undefined;
  let readers = 0;

  function close(): void {
    handle?.then((opened) => opened.close()).catch(() => undefined);
    handle = undefined;
  }

  async function read(start: number, end: number, spare?: ArrayBuffer): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = new Uint8Array(spare ?? new ArrayBuffer(end - start), 0, end - start);
    clearTimeout(idle);
    readers++;
    try {
      const { bytesRead } = await (await (handle ??= open(path))).read(bytes, 0, bytes.length, start);
      if (bytesRead === bytes.length) return bytes;
      throw new EngineError('model_damaged', `${path} changed while it was being read. Try again.`);
    } finally {
      if (--readers === 0) idle = setTimeout(close, CLOSE_AFTER_IDLE_MS).unref();
    }
  }
  return { size, read };
}

export function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code === 'ENOENT') return undefined;
  throw error;
}
