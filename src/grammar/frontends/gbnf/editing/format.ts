import { isError, locate } from '../../../ir/diagnostic.ts';
import type { Lexeme } from '../lexer.ts';
import { parse } from '../parser.ts';
import { lexAsChecked } from '../read-rules.ts';
import { isBlank, linesOf, startsRule, type Line } from './lines.ts';

const WIDTH = 100;
const INDENT = 2;
/** A longer name would push the rules around it too far right. */
const LONGEST_ALIGNED_NAME = 24;
const LAST_COMMENT_COLUMN = 72;

/** A line as it is written. One without code takes the indent of the code after it. */
interface Row {
  indent?: number;
  code: string;
  comment?: string;
}

/**
 * Evens out spaces and indents, aligns neighbouring rules, and breaks long choices. The author's own line
 * breaks and comments stay, and no item is rewritten, so the language cannot change.
 */
export function formatGbnf(source: string): { text: string } | { refusal: string } {
  const fault = locate(parse(source, lexAsChecked(source)).findings.all, source).find(isError);
  if (fault) return { refusal: `Line ${fault.line} must be mended first. ${fault.message}` };
  const blocks: Line[][] = [[]];
  for (const line of withTrailingBars(linesOf(source))) {
    if (isBlank(line)) blocks.push([]);
    else blocks[blocks.length - 1].push(line);
  }
  const layout = new Layout();
  const texts = blocks.filter((block) => block.length > 0).map((block) => print(layout.rowsOf(block)));
  return { text: texts.join('\n') };
}

/** Outside parentheses, llama.cpp reads on only after a line that ends in `|`. */
function withTrailingBars(lines: Line[]): Line[] {
  let depth = 0;
  let previous: Line | undefined;
  return lines.filter((line) => {
    const wasBlank = isBlank(line);
    const bars = depth === 0 ? line.items.findIndex(({ kind }) => kind !== 'bar') : 0;
    for (const bar of line.items.splice(0, bars < 0 ? Infinity : bars)) previous?.items.push(bar);
    for (const { kind } of line.items) depth += Number(kind === 'open') - Number(kind === 'close');
    if (line.items.length > 0) previous = line;
    return wasBlank || !isBlank(line);
  });
}

function spell(items: Lexeme[]): string {
  const spelt = items.map(({ kind, text }, index) => {
    const isClose = index === 0 || items[index - 1].kind === 'open' || kind === 'close' || kind === 'repeat';
    const tidy = kind === 'repeat' && !text.includes('#') ? text.replace(/\s/g, '') : text;
    return isClose ? tidy : ` ${tidy}`;
  });
  return spelt.join('');
}

/** Cuts after each `|` that is outside parentheses. */
function alternativesOf(items: Lexeme[], depth: number): Lexeme[][] {
  const alternatives: Lexeme[][] = [[]];
  for (const item of items) {
    alternatives[alternatives.length - 1].push(item);
    depth += Number(item.kind === 'open') - Number(item.kind === 'close');
    if (item.kind === 'bar' && depth === 0) alternatives.push([]);
  }
  return alternatives.filter((alternative) => alternative.length > 0);
}

class Layout {
  /** For each open parenthesis, the indent of the row that it is on. */
  readonly #open: number[] = [];
  /** Of the present rule's further rows, outside parentheses. */
  #hanging = INDENT;

  /** A block is a run of lines with no blank one. */
  rowsOf(block: Line[]): Row[] {
    const nameWidth = block
      .filter((line) => startsRule(line) && line.items[0].text.length <= LONGEST_ALIGNED_NAME)
      .reduce((most, { items }) => Math.max(most, items[0].text.length), 0);
    return block.flatMap((line) => {
      const rows = line.items.length > 0 ? this.#wrap(line, nameWidth) : [{ code: '' }];
      return rows.map((row, index) => (index === rows.length - 1 ? { ...row, comment: line.comment } : row));
    });
  }

  #wrap(line: Line, nameWidth: number): Row[] {
    let { items } = line;
    let row = { indent: this.#indentOf(items[0]), code: '' };
    if (startsRule(line)) {
      row = { indent: 0, code: `${items[0].text.padEnd(nameWidth)} ::=` };
      items = items.slice(2);
      this.#hanging = items.length > 0 ? row.code.length + 1 : INDENT;
    }
    const rows = [row];
    for (const [index, alternative] of alternativesOf(items, this.#open.length).entries()) {
      const text = spell(alternative);
      // A row may not start with `|`.
      const mayBreak = index > 0 && alternative[0].kind !== 'bar';
      if (mayBreak && row.indent + row.code.length + 1 + text.length > WIDTH)
        rows.push((row = { indent: this.#hanging, code: text }));
      else row.code += row.code ? ` ${text}` : text;
      for (const { kind } of alternative) {
        if (kind === 'open') this.#open.push(row.indent);
        else if (kind === 'close') this.#open.pop();
      }
    }
    return rows;
  }

  #indentOf(first: Lexeme): number {
    const opened = this.#open.at(-1);
    if (opened === undefined) return this.#hanging;
    return first.kind === 'close' ? opened : opened + INDENT;
  }
}

function print(rows: Row[]): string {
  let indent = 0;
  for (const row of rows.toReversed()) indent = row.indent ??= indent;
  const codes = rows.map((row) => ' '.repeat(row.indent ?? 0) + row.code);
  const column = codes
    .filter((code, index) => rows[index].code && rows[index].comment && code.length <= LAST_COMMENT_COLUMN)
    .reduce((most, code) => Math.max(most, code.length), 0);
  const lines = rows.map(({ code, comment = '' }, index) =>
    code && comment ? `${codes[index].padEnd(column)}  ${comment}\n` : `${codes[index]}${comment}\n`,
  );
  return lines.join('');
}
