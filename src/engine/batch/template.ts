import { invalidRequest } from '../../request/wording.ts';
import { adviceOnColumn, findColumn } from './columns.ts';

const BRACES = /(\{\{[^{}\n]+\}\}|\{[^{}\n]+\})/;
/** Unlike JSON, a set or a regex's count, a name has a letter, and no quote, colon or comma. */
const isNameLike = (text: string): boolean => /\p{L}/u.test(text) && !/[":,]/.test(text);

/** Text in which `{Column}` stands for a cell. It is split once, so a cell's own braces are never read. */
export class Template {
  readonly #parts: (string | { column: string })[];

  constructor(text: string, columns: readonly string[]) {
    this.#parts = text
      .split(BRACES)
      .map((part, index) => (index % 2 === 0 ? part : readBraces(part, columns)));
  }

  /** The columns that it names, each once. */
  get columns(): string[] {
    return [...new Set(this.#parts.flatMap((part) => (typeof part === 'string' ? [] : part.column)))];
  }

  fill(textOf: (column: string) => string): string {
    return this.#parts.map((part) => (typeof part === 'string' ? part : textOf(part.column))).join('');
  }
}

function readBraces(written: string, columns: readonly string[]): string | { column: string } {
  const isDoubled = written.startsWith('{{');
  const name = isDoubled ? written.slice(2, -2) : written.slice(1, -1);
  const column = findColumn(name, columns);
  if (column !== undefined) {
    // Some template languages mean the cell by this, and others mean the text.
    if (isDoubled) throw invalidRequest(`Write {${column}}, with single braces, for the column's cell.`);
    return { column };
  }
  if (!isNameLike(name)) return written;
  if (isDoubled) return `{${name}}`;
  throw invalidRequest(
    `${written} names no column. ${adviceOnColumn(name.trim(), columns)} To keep it as text, write {${written}}.`,
  );
}
