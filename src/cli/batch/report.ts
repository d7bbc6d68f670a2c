import type { RowResult, RowStatus } from '../../engine/batch/batch.ts';
import type { Confusion } from '../../engine/batch/score/confusion.ts';
import type { Score } from '../../engine/batch/score/scorer.ts';
import { counted } from './progress.ts';

/** With more labels, a grid is too wide to read, and the commonest mistakes are listed. */
const MAX_GRID_LABELS = 20;
const MAX_LABEL_LENGTH = 30;

/** Text from a file, a model or a server must not be able to steer the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}+/gu, ' ');

export class Tally {
  readonly counts: Record<RowStatus, number> = { ok: 0, overruled: 0, cut_off: 0, failed: 0 };
  done = 0;
  /** Whether some row has no answer that fits its constraint. */
  hasGap = false;

  add({ status, value }: RowResult, isConstrained: boolean): void {
    this.counts[status]++;
    this.done++;
    this.hasGap ||= status === 'failed' || (status === 'cut_off' && value === undefined && isConstrained);
  }

  toString(): string {
    const parts = Object.entries(this.counts).filter(([status, count]) => count > 0 || status === 'ok');
    const counts = parts.map(([status, count]) => `${counted(count)} ${status.replace('_', ' ')}`);
    return `${counted(this.done)} ${this.done === 1 ? 'row' : 'rows'}: ${counts.join(', ')}.`;
  }
}

export function describeScore({ scored, right, accuracy, values, confusion }: Score): string {
  if (scored === 0) return 'No row has an expected answer.';
  const lines = [
    `Accuracy: ${(100 * accuracy).toFixed(1)}% (${counted(right)} of ${counted(scored)} rows right)`,
  ];
  if (values) {
    const [f1, precision, recall] = [values.f1, values.precision, values.recall].map((share) =>
      share.toFixed(3),
    );
    lines.push(`F1: ${f1} (precision ${precision}, recall ${recall})`);
  }
  if (confusion)
    lines.push('', ...(confusion.labels.length > MAX_GRID_LABELS ? mistakes(confusion) : grid(confusion)));
  return lines.join('\n');
}

function nameOf(label: string): string {
  const name = printable(label) || '(none)';
  return name.length > MAX_LABEL_LENGTH ? `${name.slice(0, MAX_LABEL_LENGTH - 1)}…` : name;
}

/** Columns are numbered, since labels side by side would not fit a terminal. */
function grid({ labels, counts }: Confusion): string[] {
  const heads = labels.map((label, index) => (label === '' ? 'none' : String(index + 1)));
  const rows = [
    ['expected \\ answered', ...heads],
    ...labels.flatMap((label, index) =>
      label === '' ? [] : [[`${heads[index].padStart(2)} ${nameOf(label)}`, ...counts[index].map(String)]],
    ),
  ];
  const widths = rows[0].map((_, column) => Math.max(3, ...rows.map((row) => row[column].length)));
  return rows.map((row) =>
    row
      .map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column])))
      .join('  '),
  );
}

function mistakes({ labels, counts }: Confusion): string[] {
  const pairs = counts.flatMap((row, expected) =>
    row.flatMap((count, answered) =>
      count > 0 && answered !== expected ? { count, expected, answered } : [],
    ),
  );
  return [
    'The commonest mistakes, as expected -> answered:',
    ...pairs
      .sort((a, b) => b.count - a.count)
      .slice(0, MAX_GRID_LABELS)
      .map(
        ({ count, expected, answered }) =>
          `${String(count).padStart(6)}  ${nameOf(labels[expected])} -> ${nameOf(labels[answered])}`,
      ),
  ];
}
