import { eastAsianWidth } from 'get-east-asian-width';
import type { Diagnostic } from '../../grammar/ir/diagnostic.ts';
import type { Source } from './files.ts';

/** How much of a long line, such as a minified schema, is shown on each side of the fault's start. */
const UNITS_BEFORE = 50;
const UNITS_AFTER = 60;
/** Spaces other than the plain one, which come with text pasted from a web page. */
const FALSE_SPACE = /(?! )[\p{Zs}\u200b\ufeff]/u;

/** `FILE:LINE:COLUMN: message`, then the source line with the fault underlined. */
export function formatDiagnostic({ name, text }: Source, diagnostic: Diagnostic): string {
  const { severity, line, column, from, to } = diagnostic;
  const label = { error: '', warning: 'warning: ', info: 'note: ' }[severity];
  const heading = `${name}:${line}:${column}: ${label}${printable(diagnostic.message)}`;

  const lineStart = from - (column - 1);
  const start = Math.max(lineStart, from - UNITS_BEFORE);
  const before = printable((start > lineStart ? '…' : '') + text.slice(start, from));
  const [rest] = text.slice(from, from + UNITS_AFTER + 1).split(/[\r\n]/, 1);
  const after = printable(rest.length > UNITS_AFTER ? `${rest.slice(0, UNITS_AFTER)}…` : rest);
  if (line === 1 && before + after === '') return heading;

  const faultWidth = cellsOf(printable(rest.slice(0, to - from)));
  const underline = ' '.repeat(cellsOf(before)) + '^'.padEnd(faultWidth, '~');
  const gutter = ' '.repeat(String(line).length);
  const hint = severity === 'error' ? falseSpaceHint(before + after) : '';
  return `${heading}\n  ${line} | ${before}${after}\n  ${gutter} | ${underline}${hint}`;
}

function falseSpaceHint(shown: string): string {
  const code = FALSE_SPACE.exec(shown)?.[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return code ? ` (this line has U+${code}, which is not a plain space)` : '';
}

export function formatDiagnostics(source: Source, diagnostics: readonly Diagnostic[]): string {
  return diagnostics.map((diagnostic) => formatDiagnostic(source, diagnostic)).join('\n');
}

/** A tab has no fixed width, and other control characters would be commands to the terminal. */
function printable(text: string): string {
  return text
    .replaceAll('\t', '  ')
    .replace(/\p{Cc}/gu, '\ufffd')
    .toWellFormed();
}

/** In a terminal, a CJK character or an emoji takes two cells, and an accent none. */
function cellsOf(text: string): number {
  const visible = [...text.replace(/[\p{Mn}\p{Cf}]/gu, '')];
  return visible.reduce((cells, character) => cells + eastAsianWidth(character.codePointAt(0) as number), 0);
}
