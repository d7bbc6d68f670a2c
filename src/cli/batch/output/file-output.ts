import { lstat, open, rm, type FileHandle } from 'node:fs/promises';
import type { Row, RowResult } from '../../../engine/batch/batch.ts';
import { lock } from '../../../hub/store/lock.node.ts';
import { Failure } from '../../command/failure.ts';
import { fileFailure } from '../../command/files.ts';
import type { Fingerprint } from '../fingerprint.ts';
import type { OutputFormat } from './format.ts';
import { Journal } from './journal.ts';
import type { Output } from './output.ts';

const REMEDY = 'To start again, delete it or give another --output.';
/** Past this many characters that wait for the disk, the rows wait too. */
const MAX_UNWRITTEN = 1_000_000;

interface Run {
  path: string;
  rows: AsyncIterable<Row>;
  format: OutputFormat;
  fingerprint: Fingerprint;
}

/** A file, with a journal beside it for as long as the run is unfinished. */
export class FileOutput implements Output {
  readonly #run: Run;
  readonly #journalPath: string;
  readonly #unlock: () => void;
  #resumes = false;
  #hasGained = false;
  #files: { journal: Journal; output: FileHandle } | undefined;
  /** How many bytes are known to be this run's. */
  #size = 0;
  /** While an earlier run's bytes are being checked: how many there are. */
  #earlierSize: number | undefined;
  #unwritten = '';
  #flushing: Promise<void> | undefined;
  #hasFailed = false;

  private constructor(run: Run, unlock: () => void) {
    this.#run = run;
    this.#journalPath = `${run.path}.unfinished`;
    this.#unlock = unlock;
  }

  /** Refuses a path that holds anything but this run, unfinished. */
  static async claim(run: Run): Promise<FileOutput> {
    let unlock: (() => void) | undefined;
    try {
      unlock = await lock(run.path);
      if (!unlock) throw new Failure(`${run.path}: Another run is writing this file now.`);
      const output = new FileOutput(run, unlock);
      await output.#checkOwner();
      return output;
    } catch (error) {
      unlock?.();
      throw asFailure(run.path, error);
    }
  }

  get resumes(): boolean {
    return this.#resumes;
  }

  get hasGained(): boolean {
    return this.#hasGained;
  }

  async #checkOwner(): Promise<void> {
    const { path, fingerprint } = this.#run;
    const header = await Journal.headerAt(this.#journalPath);
    const entry = await lstat(path).catch(() => undefined);
    if (!entry) return;
    if (!header || !entry.isFile()) {
      throw new Failure(
        `${path}: This file exists, and is not an unfinished run, so it is left as it is. ${REMEDY}`,
      );
    }
    if (!header.isReadable) throw new Failure(`${path}: Another version of Bridle began this run. ${REMEDY}`);
    const changed = Object.entries(fingerprint).flatMap(([part, digest]) =>
      header[part as keyof Fingerprint] === digest ? [] : part,
    );
    if (changed.length > 0) {
      throw new Failure(
        `${path}: This is an unfinished run that differs in its ${changed.join(' and ')}. ` +
          `To resume it, run the command as it was. ${REMEDY}`,
      );
    }
    this.#resumes = true;
  }

  async start(): Promise<void> {
    const { path, fingerprint, format } = this.#run;
    // The journal comes first, so that no kill can leave the output without one.
    const journal = await (this.#resumes
      ? Journal.reopen(this.#journalPath)
      : Journal.create(this.#journalPath, fingerprint));
    const output = await open(path, this.#resumes ? 'r+' : 'wx').catch(async (error: unknown) => {
      await journal.close();
      if (!this.#resumes) await rm(this.#journalPath);
      throw error;
    });
    this.#files = { journal, output };
    if (this.#resumes) this.#earlierSize = (await output.stat()).size;
    await this.#put(format.header);
  }

  get #opened(): { journal: Journal; output: FileHandle } {
    if (!this.#files) throw new Error('The output has not been started.');
    return this.#files;
  }

  kept(): AsyncIterable<RowResult> {
    return this.#opened.journal.results(this.#run.rows);
  }

  keep(result: RowResult): void {
    this.#opened.journal.add(result);
    this.#hasGained = true;
  }

  write(result: RowResult): Promise<void> {
    return this.#put(this.#run.format.line(result));
  }

  catchUp(): Promise<void> {
    return this.#dropTornLine(Buffer.alloc(0));
  }

  async #put(text: string): Promise<void> {
    if (this.#earlierSize !== undefined) {
      const bytes = Buffer.from(text);
      if ((await this.#readOn(bytes.length)).equals(bytes)) return void (this.#size += bytes.length);
      await this.#dropTornLine(bytes);
    }
    this.#unwritten += text;
    // A failure stays in `#flushing`, to be thrown from here or from `close`.
    if (!this.#flushing) (this.#flushing = this.#flush()).catch(() => (this.#hasFailed = true));
    if (this.#hasFailed || this.#unwritten.length > MAX_UNWRITTEN) await this.#flushing;
  }

  async #readOn(length: number): Promise<Buffer> {
    const { buffer, bytesRead } = await this.#opened.output.read(Buffer.alloc(length), 0, length, this.#size);
    return buffer.subarray(0, bytesRead);
  }

  /** What follows the bytes that are known to be ours must be the start of the `next` line, or a scrap of one. */
  async #dropTornLine(next: Buffer): Promise<void> {
    if (this.#earlierSize === undefined) return;
    const restSize = this.#earlierSize - this.#size;
    const rest = await this.#readOn(Math.min(restSize, Math.max(next.length, MAX_UNWRITTEN)));
    const isScrap = this.#size > 0 && !rest.includes('\n');
    if (rest.length < restSize || !(isScrap || next.subarray(0, rest.length).equals(rest))) {
      throw new Failure(
        `${this.#run.path}: This file was changed after its run stopped, so it is left as it is. ${REMEDY}`,
      );
    }
    await this.#opened.output.truncate(this.#size);
    this.#earlierSize = undefined;
  }

  /** The journal reaches the disk first, so that after a power cut the output is never ahead of it. */
  async #flush(): Promise<void> {
    const { journal, output } = this.#opened;
    do {
      const bytes = Buffer.from(this.#unwritten);
      this.#unwritten = '';
      await journal.sync();
      for (let at = 0; at < bytes.length;) {
        const { bytesWritten } = await output.write(bytes, at, bytes.length - at, this.#size);
        at += bytesWritten;
        this.#size += bytesWritten;
      }
    } while (this.#unwritten !== '');
    this.#flushing = undefined;
  }

  async close(isFinished: boolean): Promise<void> {
    try {
      if (!this.#files) return;
      const { journal, output } = this.#files;
      try {
        await this.#flushing;
        if (isFinished) await output.datasync();
      } finally {
        await Promise.all([journal.close(), output.close()]);
      }
      // A run with no rows has nothing to resume, and would only stand in the way of a corrected command.
      const isEmpty = !this.#resumes && !this.#hasGained;
      if (isEmpty) await rm(this.#run.path, { force: true });
      if (isEmpty || isFinished) await rm(this.#journalPath, { force: true });
    } finally {
      this.#unlock();
    }
  }
}

/** Gives an error of the file system the name of the file. */
export function asFailure(path: string, error: unknown): unknown {
  return (error as NodeJS.ErrnoException | undefined)?.syscall ? fileFailure(path, error) : error;
}
