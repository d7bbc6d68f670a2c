import { fstatSync, writeFileSync } from 'node:fs';
import { open, rm, type FileHandle } from 'node:fs/promises';
import type { Row, RowResult } from '../../../engine/batch/batch.ts';
import { jsonLinesRows } from '../../../engine/batch/read/json-lines.ts';
import { piecesOf } from '../../../engine/batch/read/text.ts';
import { writeExactJson } from '../../../grammar/frontends/documents/exact-json.ts';
import { Failure } from '../../command/failure.ts';
import type { Fingerprint } from '../fingerprint.ts';
import { bytesOf } from '../input.ts';

/** It changes with anything that changes a line of the journal or of the output. */
const VERSION = 1;
const MARK = '{"bridleBatch":';
const BLOCK_BYTES = 65_536;

/**
 * The record of an unfinished run, in JSON Lines: `{ bridleBatch: VERSION, ...fingerprint }`, then each row's result
 * less its input. The output file is made from it, and so can be checked against it and mended.
 */
export class Journal {
  readonly #path: string;
  readonly #file: FileHandle;
  #size: number;

  private constructor(path: string, file: FileHandle, size: number) {
    this.#path = path;
    this.#file = file;
    this.#size = size;
  }

  /** The first line of the journal at `path`, if there is one. Throws for a file of another kind. */
  static async headerAt(path: string): Promise<(Partial<Fingerprint> & { isReadable: boolean }) | undefined> {
    const file = await open(path).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error;
    });
    if (!file) return undefined;
    const { buffer, bytesRead } = await file.read().finally(() => file.close());
    const [line] = buffer.toString('utf8', 0, bytesRead).split('\n');
    if (bytesRead === 0) return undefined;
    if (!line.startsWith(MARK))
      throw new Failure(`${path}: This file is in the way of the run's journal. Move it.`);
    try {
      const { bridleBatch, ...fingerprint } = JSON.parse(line);
      return { ...fingerprint, isReadable: bridleBatch === VERSION };
    } catch {
      return { isReadable: false };
    }
  }

  static async create(path: string, fingerprint: Fingerprint): Promise<Journal> {
    await rm(path, { force: true });
    const journal = new Journal(path, await open(path, 'ax+'), 0);
    journal.#append({ bridleBatch: VERSION, ...fingerprint });
    await journal.sync();
    return journal;
  }

  /** Drops a last line that is torn. */
  static async reopen(path: string): Promise<Journal> {
    const file = await open(path, 'r+');
    let { size } = await file.stat();
    for (let lineEnd = 0; size > 0 && lineEnd === 0;) {
      const start = Math.max(size - BLOCK_BYTES, 0);
      const { buffer } = await file.read(Buffer.alloc(size - start), 0, size - start, start);
      lineEnd = buffer.lastIndexOf('\n') + 1;
      size = start + lineEnd;
    }
    await file.truncate(size).finally(() => file.close());
    return new Journal(path, await open(path, 'a+'), size);
  }

  /** The results so far, each with its row of `rows`. */
  async *results(rows: AsyncIterable<Row>): AsyncGenerator<RowResult> {
    const lines = jsonLinesRows(piecesOf(bytesOf(this.#file, this.#size)));
    const next = (): Promise<IteratorResult<Row>> =>
      lines.next().catch((error: Error) => {
        throw new Failure(
          `${this.#path}: This journal is damaged, so the run cannot resume. ${error.message}`,
        );
      });
    await next();
    for await (const input of rows) {
      const { done, value } = await next();
      if (done) return;
      yield { input, ...value } as RowResult;
    }
  }

  add(result: RowResult): void {
    // The lock does not reach another machine or container that shares the folder.
    if (fstatSync(this.#file.fd).size !== this.#size) {
      throw new Failure(`${this.#path}: Another run is writing to this journal, so this one has stopped.`);
    }
    this.#append({ ...result, input: undefined });
  }

  #append(entry: object): void {
    const line = Buffer.from(`${writeExactJson(entry)}\n`);
    writeFileSync(this.#file.fd, line);
    this.#size += line.length;
  }

  sync(): Promise<void> {
    return this.#file.datasync();
  }

  close(): Promise<void> {
    return this.#file.close();
  }
}
