import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdtemp, open, rm, stat, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { readTable, type Table } from '../../engine/batch/read/read-table.ts';
import type { Bytes } from '../../engine/batch/read/text.ts';
import { writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import { Failure } from '../command/failure.ts';
import { fileFailure } from '../command/files.ts';
import type { Terminal } from '../command/terminal.ts';
import { EngineError } from '../../request/engine-error.ts';

export interface Input {
  table: Table;
  /** Of the rows, so a file that is only saved again keeps it. */
  digest: string;
  close(): Promise<void>;
}

/** The first `size` bytes of an open file. */
export function bytesOf(file: FileHandle, size: number, afterRead?: () => Promise<void>): Bytes {
  return {
    size,
    slice: (start, end) => ({
      async arrayBuffer() {
        const buffer = new Uint8Array(Math.min(end, size) - start);
        await file.read(buffer, 0, buffer.length, start);
        await afterRead?.();
        return buffer.buffer;
      },
    }),
  };
}

/** Checks the whole file. `-` is standard input. */
export async function openInput(path: string, terminal: Terminal): Promise<Input> {
  const name = path === '-' ? '<stdin>' : path;
  let file: FileHandle | undefined;
  try {
    const opened = (file = await openSeekable(path, terminal));
    const { size, mtimeMs } = await opened.stat();
    const refuseChanged = async (): Promise<void> => {
      if ((await opened.stat()).mtimeMs !== mtimeMs)
        throw new Failure(`${name}: This file was changed while it was being read.`);
    };
    const table = await readTable(bytesOf(opened, size, refuseChanged));
    const hash = createHash('sha256');
    for await (const row of table) hash.update(writeExactJson(row));
    return { table, digest: hash.update(table.separator ?? '').digest('hex'), close: () => opened.close() };
  } catch (error) {
    await file?.close();
    if (error instanceof Failure) throw error;
    throw error instanceof EngineError ? new Failure(`${name}: ${error.message}`) : fileFailure(name, error);
  }
}

/** Rows are read more than once, so what comes through a pipe is first copied to a file, which has no name. */
async function openSeekable(path: string, { stdin }: Terminal): Promise<FileHandle> {
  if (path !== '-' && (await stat(path)).isFile()) return open(path);
  const folder = await mkdtemp(join(tmpdir(), 'bridle-'));
  try {
    const copy = join(folder, 'input');
    await pipeline(path === '-' ? stdin : createReadStream(path), createWriteStream(copy));
    return await open(copy);
  } finally {
    await rm(folder, { recursive: true });
  }
}
