import { extname } from 'node:path';
import { Grammar, GrammarError } from '../../grammar/index.ts';
import { formatDiagnostics } from '../command/code-frame.ts';
import { Failure } from '../command/failure.ts';
import { readSource, type Source } from '../command/files.ts';
import { schemaOptionsOf, type Kind, type ReadOptions } from '../command/options.ts';
import type { Terminal } from '../command/terminal.ts';

const KINDS_BY_EXTENSION: Partial<Record<string, Kind>> = {
  '.gbnf': 'gbnf',
  '.bnf': 'gbnf',
  '.json': 'schema',
  '.regex': 'regex',
};

/** A GBNF literal may span lines, and must not gain a carriage return when the file is saved on Windows. */
export async function readGrammarSource(path: string, terminal: Terminal): Promise<Source> {
  const { name, text } = await readSource(path, terminal);
  return { name, text: text.replace(/\r\n?/g, '\n') };
}

/** No GBNF starts with a brace, or is one word. */
export function looksLikeSchema(text: string): boolean {
  return /^\s*(\{|(true|false)\s*$)/.test(text);
}

export function compileSource(source: Source, options: ReadOptions): Grammar {
  const { name, text } = source;
  const kind =
    options.kind ??
    KINDS_BY_EXTENSION[extname(name).toLowerCase()] ??
    (looksLikeSchema(text) ? 'schema' : 'gbnf');
  return locatingFaults(source, () => {
    if (kind === 'gbnf') return Grammar.fromGbnf(text, { root: options.root });
    if (kind === 'schema') return Grammar.fromJsonSchema(text, schemaOptionsOf(options));
    return Grammar.fromRegex(text.replace(/\n$/, ''));
  });
}

/** Turns a `GrammarError` of `work` into a failure that shows the places in `source`. */
export function locatingFaults<T>(source: Source, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof GrammarError ? new Failure(formatDiagnostics(source, error.diagnostics)) : error;
  }
}

/** Above all, a keyword that was ignored must not go unsaid. */
export function printWarnings(source: Source, grammar: Grammar, { stderr }: Terminal): void {
  const warnings = grammar.diagnostics.filter(({ severity }) => severity === 'warning');
  if (warnings.length > 0) stderr.write(`${formatDiagnostics(source, warnings)}\n`);
}
