import type { RowResult } from '../../engine/batch/batch.ts';
import { Calibration } from '../../engine/batch/calibration.ts';
import type { BatchPlan } from '../../engine/batch/plan.ts';
import { csvHeader, csvLine, resultColumns } from '../../engine/batch/results-csv.ts';
import { Scorer, type Expected, type Score } from '../../engine/batch/score/scorer.ts';
import { wordsFor } from '../run/form/with-labels.ts';
import type { BatchRecord } from './batch-store.ts';
import { FLAGS, flagsOf, type Flag } from './cells.ts';
import { guessExpected } from './expected.ts';
import type { Sheet } from './sheet.ts';

interface Tally {
  /** The rows that have a result. */
  done: number;
  flagged: Record<Flag, number>;
  score?: Score;
  /** Why the expected answers cannot be compared. */
  scoreFault?: string;
}

/** What can be changed once the rows have run. */
export type Viewing = Pick<BatchRecord, 'expected' | 'calibrates'>;

/** A file of rows, and what has come of them under one job. */
export class Batch {
  record: BatchRecord;
  readonly sheet: Sheet;
  /** Present once it has a job. */
  readonly plan: BatchPlan | undefined;
  /** It is replaced whenever a result comes, and stands in for them: a signal for each of 100,000 rows is slow. */
  #tally: Tally;
  readonly #results: (RowResult | undefined)[];
  readonly #flags: Flag[][] = [];
  #scorer: Scorer | undefined;
  #calibration: Calibration | undefined;

  constructor(record: BatchRecord, sheet: Sheet, plan?: BatchPlan, results: (RowResult | undefined)[] = []) {
    this.record = $state.raw(record);
    this.sheet = sheet;
    this.plan = plan;
    this.#results = results;
    this.#tally = $state.raw(this.#recount());
  }

  get tally(): Tally {
    return this.#tally;
  }

  get left(): number {
    return this.sheet.rows.length - this.#tally.done;
  }

  /** The columns that the prompt leaves out. */
  get unaskedColumns(): string[] {
    return this.sheet.columns.filter((name) => !this.plan?.columns.includes(name));
  }

  get expected(): Expected | null {
    const { expected } = this.record;
    return expected === undefined && this.plan
      ? guessExpected(this.unaskedColumns, this.plan.shape, this.sheet.rows[0])
      : (expected ?? null);
  }

  change(viewing: Viewing): void {
    this.record = { ...this.record, ...viewing };
    this.#tally = this.#recount();
  }

  at(index: number): { result: RowResult | undefined; flags: Flag[] } {
    void this.#tally;
    const result = this.#results[index];
    return { result: result && this.#shown(result), flags: this.#flags[index] ?? [] };
  }

  /** The indexes of the rows that have the flag, or of those with no result. */
  rowsThatAre(flag: Flag | 'waiting'): number[] {
    void this.#tally;
    return [...this.sheet.rows.keys()].filter((index) =>
      flag === 'waiting' ? !this.#results[index] : this.#flags[index]?.includes(flag),
    );
  }

  add(index: number, result: RowResult): void {
    const tally = { ...this.#tally, flagged: { ...this.#tally.flagged } };
    this.#results[index] = result;
    this.#count(tally, index, result);
    this.#tally = { ...tally, score: this.#scorer?.score };
  }

  /** The rows that have a result. The name says if those are not all. */
  toCsv(): File {
    const { columns: inputs, separator, rows } = this.sheet;
    const columns = this.plan ? resultColumns(inputs, this.plan.shape) : [];
    const lines = this.#results.flatMap((result) =>
      result ? csvLine(columns, this.#shown(result), separator) : [],
    );
    const part = this.left > 0 ? ` (${lines.length} of ${rows.length} rows)` : '';
    const name = `${this.record.fileName.replace(/\.\w+$/, '')} results${part}.csv`;
    return new File([csvHeader(columns, separator), ...lines], name, { type: 'text/csv' });
  }

  #shown(result: RowResult): RowResult {
    return this.#calibration?.apply(result) ?? result;
  }

  #recount(): Tally {
    const tally: Tally = {
      done: 0,
      flagged: Object.fromEntries(FLAGS.map((flag) => [flag, 0])) as Tally['flagged'],
    };
    const { expected, plan, sheet } = this;
    this.#scorer = undefined;
    try {
      const scorer = expected && plan ? new Scorer(expected, sheet.columns, plan.shape) : undefined;
      for (const row of sheet.rows) scorer?.check(row);
      this.#scorer = scorer;
    } catch (error) {
      tally.scoreFault = wordsFor(error);
    }
    this.#calibration = this.record.calibrates ? new Calibration() : undefined;
    this.#results.forEach((result) => result && this.#calibration?.add(result));
    this.#results.forEach((result, index) => result && this.#count(tally, index, this.#shown(result)));
    return { ...tally, score: this.#scorer?.score };
  }

  #count(tally: Tally, index: number, result: RowResult): void {
    tally.done++;
    this.#flags[index] = flagsOf(result, this.#scorer?.add(result));
    for (const flag of this.#flags[index]) tally.flagged[flag]++;
  }
}
