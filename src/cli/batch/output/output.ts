import { once } from 'node:events';
import type { Writable } from 'node:stream';
import type { RowResult } from '../../../engine/batch/batch.ts';
import type { OutputFormat } from './format.ts';

/** Where a run's results go. Each is first kept, and is written once it is final. */
export interface Output {
  readonly resumes: boolean;
  /** Whether this run has kept a row that another could resume from. */
  readonly hasGained: boolean;
  /** Makes the files. Nothing is made before, so a model that fails to load leaves none. */
  start(): Promise<void>;
  /** The results that have been kept, by this run or by the one that it resumes. */
  kept(): AsyncIterable<RowResult> | Iterable<RowResult>;
  keep(result: RowResult): void;
  /** Takes every row in order, from the first. One that an earlier run wrote is only checked. */
  write(result: RowResult): Promise<void>;
  /** All that an earlier run wrote has now been given to `write`. */
  catchUp(): Promise<void>;
  close(isFinished: boolean): Promise<void>;
}

/** A stream cannot be resumed, so results are kept only if they must wait for calibration. */
export function streamOutput(stream: Writable, format: OutputFormat, keeps: boolean): Output {
  const kept: RowResult[] = [];
  return {
    resumes: false,
    hasGained: false,
    start: async () => {},
    kept: () => kept,
    keep: (result) => void (keeps && kept.push(result)),
    async write(result) {
      if (!stream.write(format.line(result))) await once(stream, 'drain');
    },
    catchUp: async () => {},
    close: async () => {},
  };
}
