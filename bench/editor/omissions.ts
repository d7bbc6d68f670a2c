// Deletes each quote, bracket and parenthesis of the corpus grammars in turn, and sees whether the checker finds the
// line and its fixes the language. See docs/measurements.md.
import { parseArgs } from 'node:util';
import { edited } from '../../src/grammar/frontends/gbnf/editing/edit.ts';
import { fixesFor } from '../../src/grammar/frontends/gbnf/editing/fixes.ts';
import { SourceIndex } from '../../src/grammar/frontends/gbnf/editing/source-index.ts';
import { readGbnf } from '../../src/grammar/frontends/gbnf/index.ts';
import { lex } from '../../src/grammar/frontends/gbnf/lexer.ts';
import { parse } from '../../src/grammar/frontends/gbnf/parser.ts';
import { isError, type Diagnostic } from '../../src/grammar/ir/diagnostic.ts';
import type { Expression } from '../../src/grammar/ir/expression.ts';
import { Corpora } from '../corpora.ts';

const KINDS = { quotes: '"', brackets: '[]', parentheses: '()' };

interface Outcome {
  char: string;
  hasError: boolean;
  /** Of the first error, or where there is none, of a new warning. */
  isOnLine: boolean;
  isAlone: boolean;
  /** Which of its fixes restores the language, or -1. */
  restoringFix: number;
}

/** The offsets of the characters that open or close a literal, class or group. */
function delimitersIn(source: string): number[] {
  return lex(source).flatMap(({ kind, span }) => {
    if (kind === 'literal' || kind === 'class') return [span.from, span.to - 1];
    return kind === 'open' || kind === 'close' ? [span.from] : [];
  });
}

/** Without the groups that change nothing. */
function shapeOf(node: Expression): unknown[] {
  if (node.kind === 'reference') return [node.rule.name];
  if (node.kind === 'repeat') return [{ item: shapeOf(node.item), counts: `${node.min},${node.max}` }];
  if (node.kind === 'sequence') return node.items.flatMap(shapeOf);
  if (node.kind !== 'choice') return [{ ...node, span: undefined }];
  const options = node.items.map(shapeOf).flatMap((items) => {
    return (items.length === 1 && (items[0] as { options?: unknown[][] }).options) || [items];
  });
  return options.length === 1 ? options[0] : [{ options }];
}

/** Equal for two sources only if each rule has the same language in both. */
function meaningOf(source: string): string | undefined {
  const { definitions, findings } = parse(source);
  if (findings.all.some(isError)) return undefined;
  return JSON.stringify(definitions.map(({ rule, body }) => [rule.name, shapeOf(body)]));
}

function outcomesOf(name: string, source: string, verbose: boolean): Outcome[] {
  const meaning = meaningOf(source);
  const known = new Set(readGbnf(source, 'root').diagnostics.map(({ message }) => message));
  return delimitersIn(source).map((at) => {
    const damaged = source.slice(0, at) + source.slice(at + 1);
    const line = source.slice(0, at).split('\n').length;
    const found = readGbnf(damaged, 'root').diagnostics.filter(({ message }) => !known.has(message));
    const errors = found.filter(isError);
    const first: Diagnostic | undefined = errors[0] ?? found.find((warning) => warning.line === line);
    const fixed = first
      ? fixesFor(new SourceIndex(damaged), first).map(({ edits }) => edited(damaged, edits))
      : [];
    const restoringFix = fixed.findIndex((text) => meaningOf(text) === meaning);
    if (verbose && (first?.line !== line || restoringFix !== 0)) {
      console.log(
        `${name}:${line} without ${source[at]}: ${first ? `${first.code} on line ${first.line}` : 'nothing'}`,
      );
      for (const text of [source, fixed[0] ?? damaged]) console.log(`    ${text.split('\n')[line - 1]}`);
    }
    return {
      char: source[at],
      hasError: errors.length > 0,
      isOnLine: first?.line === line,
      isAlone: errors.length === 1,
      restoringFix,
    };
  });
}

function summarise(outcomes: Outcome[]): Record<string, number | string> {
  const faulty = outcomes.filter(({ hasError }) => hasError);
  const valid = outcomes.filter(({ hasError }) => !hasError);
  const share = (among: Outcome[], holds: (outcome: Outcome) => boolean): string =>
    `${((100 * among.filter(holds).length) / among.length).toFixed(1)}%`;
  return {
    deletions: outcomes.length,
    'still valid': valid.length,
    'of those, warned': valid.filter(({ isOnLine }) => isOnLine).length,
    'on the line, of all': share(outcomes, ({ hasError, isOnLine }) => hasError && isOnLine),
    'of faulty': share(faulty, ({ isOnLine }) => isOnLine),
    'one error': share(faulty, ({ isAlone }) => isAlone),
    'first fix': share(faulty, ({ restoringFix }) => restoringFix === 0),
    'any fix': share(faulty, ({ restoringFix }) => restoringFix >= 0),
  };
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { verbose: { type: 'boolean' } },
});
const corpora = new Corpora(positionals[0]);
const grammars = [...corpora.grammars('gbnf'), ...corpora.grammars('gbnf-wild')].filter(
  ({ source }) => readGbnf(source, 'root').root,
);
const outcomes = grammars.flatMap(({ name, source }) => outcomesOf(name, source, values.verbose ?? false));
const rows = Object.entries(KINDS).map(([kind, chars]) => [
  kind,
  summarise(outcomes.filter(({ char }) => chars.includes(char))),
]);
console.log(`${grammars.length} grammars`);
console.table({ ...Object.fromEntries(rows), all: summarise(outcomes) });
