import { CLEAR_LINE } from '../command/progress.ts';
import type { Terminal } from '../command/terminal.ts';

const REDRAW_MS = 200;
const LOG_MS = 30_000;

export const counted = (count: number): string => count.toLocaleString('en');

function formatDuration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** On a terminal, one line that is redrawn. In a log, a line for each tenth of the rows, or each half minute. */
export class RowProgress {
  readonly #stderr: Terminal['stderr'];
  readonly #total: number;
  /** The first row also compiles the constraint and reads the shared prefix, so the pace is taken from its end. */
  #first: { ms: number; done: number } | undefined;
  #shown = { ms: -Infinity, tenth: -1 };

  constructor({ stderr }: Terminal, done: number, total: number) {
    this.#stderr = stderr;
    this.#total = total;
    if (stderr.isTTY) stderr.write(`${counted(done)} of ${counted(total)} rows`);
  }

  show(done: number, failed: number): void {
    const stderr = this.#stderr;
    const now = { ms: performance.now(), tenth: Math.floor((10 * done) / this.#total) };
    const first = (this.#first ??= { ms: now.ms, done });
    const waitedMs = now.ms - this.#shown.ms;
    const isDue = stderr.isTTY
      ? waitedMs >= REDRAW_MS
      : waitedMs >= LOG_MS || now.tenth !== this.#shown.tenth;
    if (!isDue || done === first.done || done === this.#total) return;
    this.#shown = now;
    const secondsEach = (now.ms - first.ms) / 1000 / (done - first.done);
    const line =
      `${counted(done)} of ${counted(this.#total)} rows (${Math.floor((100 * done) / this.#total)}%), ` +
      `${failed > 0 ? `${counted(failed)} failed, ` : ''}about ${formatDuration(secondsEach * (this.#total - done))} left`;
    stderr.write(stderr.isTTY ? CLEAR_LINE + line.slice(0, (stderr.columns || Infinity) - 1) : `${line}\n`);
  }

  /** Makes room for a line that stays. */
  clear(): void {
    if (this.#stderr.isTTY) this.#stderr.write(CLEAR_LINE);
  }
}
