import { median } from '../speed/statistics.ts';
import { figure, printTable } from '../speed/table.ts';
import { CONTENDERS, isOurs, type ContenderName, type ModelFile } from './contender.ts';

export interface Row {
  file: ModelFile;
  threads: number;
  /** Milliseconds a token in each of a contender's turns. */
  turns: Map<ContenderName, number[]>;
}

/** The most that Bridle's figure may be, over the baseline's, and what is aimed for. */
export interface Target {
  limit: number;
  aim?: number;
}

/** The slowest turn over the fastest. */
export const STEADY_SPREAD = 1.3;

export const labelOf = ({ model, type }: ModelFile): string => `${model} ${type}`;

export function judged(ratio: number, target: Target | undefined): string {
  const shown = `${figure(ratio)}×`;
  if (!target) return shown;
  if (!(ratio <= target.limit)) return `${shown} OVER ${target.limit}`;
  return ratio <= (target.aim ?? 0) ? `${shown} ≤ ${target.aim} (aim)` : `${shown} ≤ ${target.limit}`;
}

function timeOf(turns: number[]): string {
  return figure(median(turns)) + (Math.max(...turns) > STEADY_SPREAD * Math.min(...turns) ? '?' : '');
}

/** Each figure is followed by its ratio to the baseline's: llama.cpp, or on a GPU wllama. */
export function printComparison(
  title: string,
  rows: Row[],
  onGpu: boolean,
  targetOf: (name: ContenderName, file: ModelFile) => Target | undefined,
): void {
  const baseline = onGpu ? 'wllama' : 'llama.cpp';
  const names = (Object.keys(CONTENDERS) as ContenderName[]).filter((name) =>
    rows.some(({ turns }) => turns.has(name)),
  );
  function cell(name: ContenderName, { file, turns }: Row): string {
    const [own, base] = [turns.get(name), turns.get(baseline)];
    if (own === undefined) return '-';
    if (name === baseline || base === undefined) return timeOf(own);
    return `${timeOf(own)}; ${judged(median(own) / median(base), isOurs(name) ? targetOf(name, file) : undefined)}`;
  }
  printTable(
    title,
    ['File', 'Threads', ...names.map((name) => CONTENDERS[name])],
    rows.map((row) => [labelOf(row.file), row.threads, ...names.map((name) => cell(name, row))]),
  );
}
