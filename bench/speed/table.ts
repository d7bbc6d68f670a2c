/** Three significant digits, or all the digits before the point. */
export function figure(value: number): string {
  if (!Number.isFinite(value)) return '-';
  return value.toLocaleString(
    'en',
    Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 },
  );
}

export const times = (ratio: number): string =>
  Number.isFinite(ratio) ? `${figure(+ratio.toPrecision(2))}×` : '-';

/** Prints a Markdown table, which reads well in a terminal and goes into the docs as it is. */
export function printTable(title: string, header: string[], rows: (string | number)[][]): void {
  const body = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)));
  const widths = header.map((name, column) =>
    Math.max(3, name.length, ...body.map((row) => row[column].length)),
  );
  const rule = widths.map((width, column) => (column === 0 ? '-' : ':').padStart(width, '-'));
  console.log(`\n${title}\n`);
  for (const row of [header, rule, ...body]) {
    const cells = row.map((cell, column) =>
      column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]),
    );
    console.log(`| ${cells.join(' | ')} |`);
  }
}
