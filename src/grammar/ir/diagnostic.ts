import type { Span } from './expression.ts';

export interface Diagnostic {
  severity: 'error' | 'warning' | 'info';
  code: string;
  message: string;
  /** Offsets into the source, in UTF-16 units. */
  from: number;
  to: number;
  /** Of `from`; both start at 1. */
  line: number;
  column: number;
  /** The JSON pointer of a schema's fault. */
  pointer?: string;
}

/** A diagnostic that has not yet been given its line and column. */
export interface Finding extends Pick<Diagnostic, 'severity' | 'code' | 'message' | 'pointer'> {
  span?: Span;
}

/** A constraint that is faulty, or that cannot be enforced exactly. */
export class GrammarError extends Error {
  override readonly name = 'GrammarError';
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    super(summarise(diagnostics));
    this.diagnostics = diagnostics;
  }
}

function summarise(diagnostics: Diagnostic[]): string {
  if (diagnostics.length === 0) return 'The grammar is invalid.';
  const [{ message, line, column, to }] = diagnostics;
  const place = to > 0 ? `Line ${line}, column ${column}: ` : '';
  const others = diagnostics.filter(isError).length - 1;
  return `${place}${message}${others > 0 ? ` (and ${others} more)` : ''}`;
}

export function isError({ severity }: Finding | Diagnostic): boolean {
  return severity === 'error';
}

const SEVERITY_ORDER = { error: 0, warning: 1, info: 2 };

/** Gives each finding its line and column. Errors come first, each severity in source order. */
export function locate(findings: readonly Finding[], source: string): Diagnostic[] {
  const lineBreaks = source.matchAll(/^\ufeff|\r\n?|\n/g);
  let nextBreak = lineBreaks.next().value;
  let line = 1;
  let lineStart = 0;
  return findings
    .map(({ span = { from: 0, to: 0 }, ...finding }) => ({ ...finding, from: span.from, to: span.to }))
    .sort((a, b) => a.from - b.from)
    .map((finding) => {
      for (; nextBreak && nextBreak.index < finding.from; nextBreak = lineBreaks.next().value) {
        // A byte-order mark takes up no column.
        if (nextBreak[0] !== '\ufeff') line++;
        lineStart = nextBreak.index + nextBreak[0].length;
      }
      return { ...finding, line, column: Math.max(1, finding.from - lineStart + 1) };
    })
    .sort((a, b) => SEVERITY_ORDER[a.severity] - SEVERITY_ORDER[b.severity]);
}

/** The error for one fault that has no place in a source text. */
export function grammarError(code: string, message: string): GrammarError {
  return new GrammarError(locate([{ severity: 'error', code, message }], ''));
}

const LONGEST_QUOTE = 60;

/** The user's text as messages show it: in backticks, on one line, and short. */
export function quote(text: string): string {
  const shown = text.slice(0, LONGEST_QUOTE).split(/[\r\n]/, 1)[0];
  return `\`${shown.toWellFormed()}${shown.length < text.length ? '…' : ''}\``;
}
