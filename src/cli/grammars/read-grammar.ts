import { extname } from 'node:path';
import { isYaml, placeIn, placingFaults } from '../../grammar/frontends/documents/document.ts';
import { patternIn } from '../../grammar/frontends/documents/pattern-file.ts';
import { slipsIn } from '../../grammar/frontends/regex/slips.ts';
import { readYaml } from '../../grammar/frontends/documents/yaml.ts';
import { isLark } from '../../grammar/frontends/lark/is-lark.ts';
import { ruleSetOf, grammarOf } from '../../grammar/grammar.ts';
import { Grammar, GrammarError } from '../../grammar/index.ts';
import { locate, type Diagnostic, type Finding } from '../../grammar/ir/diagnostic.ts';
import { formatDiagnostics } from '../command/code-frame.ts';
import { Failure, usageFailure } from '../command/failure.ts';
import { readSource, type Source } from '../command/files.ts';
import { schemaOptionsOf, type Kind, type ReadOptions } from '../command/options.ts';
import type { Terminal } from '../command/terminal.ts';

const KINDS_BY_EXTENSION: Partial<Record<string, Kind>> = {
  '.gbnf': 'gbnf',
  '.bnf': 'gbnf',
  '.lark': 'lark',
  '.json': 'schema',
  '.yaml': 'schema',
  '.yml': 'schema',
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

/** Of a source that is known to be a grammar: by its name, or else by its content. */
export function notationOf({ name, text }: Source): 'gbnf' | 'lark' {
  return /\.lark$/i.test(name) || (!/\.g?bnf$/i.test(name) && isLark(text)) ? 'lark' : 'gbnf';
}

export function compileSource(source: Source, options: ReadOptions): Grammar {
  const { name, text } = source;
  const kind =
    options.kind ??
    KINDS_BY_EXTENSION[extname(name).toLowerCase()] ??
    (looksLikeSchema(text) ? 'schema' : notationOf(source));
  if (kind === 'lark' && options.root !== undefined)
    throw usageFailure('--root is for GBNF. A Lark grammar starts from its rule `start`.');
  return locatingFaults(source, () => {
    if (kind === 'gbnf') return Grammar.fromGbnf(text, { root: options.root });
    if (kind === 'lark') return Grammar.fromLark(text);
    if (kind === 'schema')
      return compileSchema(source, (json) =>
        Grammar.fromJsonSchema(json, { ...schemaOptionsOf(options), source: options.source }),
      ).grammar;
    return compilePattern(text);
  });
}

const EMPTY_PATTERN: Finding = {
  severity: 'warning',
  code: 'regex_empty_file',
  message: 'The file holds no pattern, so only the empty text matches.',
};

/** Faults keep their places in the file. */
function compilePattern(text: string): Grammar {
  const pattern = patternIn(text);
  const start = text.indexOf(pattern);
  const inFile = (findings: readonly Diagnostic[]): Finding[] =>
    findings.map((finding) => ({ ...finding, span: { from: start + finding.from, to: start + finding.to } }));
  try {
    const grammar = Grammar.fromRegex(pattern);
    const slips = locate(
      pattern === '' ? [EMPTY_PATTERN] : slipsIn(pattern).map(({ finding }) => finding),
      pattern,
    );
    return grammarOf(ruleSetOf(grammar), () => locate(inFile([...grammar.diagnostics, ...slips]), text));
  } catch (error) {
    throw error instanceof GrammarError ? new GrammarError(locate(inFile(error.diagnostics), text)) : error;
  }
}

/** By its name, or else by its content. */
export function isYamlSource({ name, text }: Source): boolean {
  return /\.ya?ml$/i.test(name) || (!/\.json$/i.test(name) && isYaml(text));
}

/**
 * Gives `compile` a schema's JSON text, though it be written in YAML, and keeps its faults in their places.
 * @throws {GrammarError}
 */
export function compileSchema(
  source: Source,
  compile: (json: string) => Grammar,
): { grammar: Grammar; json: string } {
  const { text } = source;
  if (!isYamlSource(source)) return { grammar: compile(text), json: text };
  const document = readYaml(text, 'The schema');
  const grammar = placingFaults(document, () => compile(document.json));
  const diagnostics = placeIn(document, grammar.diagnostics);
  return { grammar: grammarOf(ruleSetOf(grammar), () => diagnostics), json: document.json };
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
