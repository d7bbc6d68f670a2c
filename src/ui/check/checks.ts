import { fixesFor, type Fix } from '../../grammar/frontends/gbnf/editing/fixes.ts';
import { SourceIndex } from '../../grammar/frontends/gbnf/editing/source-index.ts';
import { slipsIn } from '../../grammar/frontends/regex/slips.ts';
import { GrammarError, isError, locate, type Diagnostic } from '../../grammar/ir/diagnostic.ts';
import type { Constraint } from '../constraint.ts';
import { countOf } from '../count-of.ts';
import { explainChecks } from '../test-pane/explain-checks.ts';
import { compiled, loadCompiler } from './compiled.ts';
import type { Labels } from './labels.ts';

export interface Problem extends Diagnostic {
  fixes?: Fix[];
}

/** Plain data, since a thrown error loses its diagnostics on the way out of the worker. */
export interface Checked {
  diagnostics: Problem[];
  /** Such as "12 rules". Absent if there is nothing to count. */
  size?: string;
  milliseconds?: number;
}

export type AsGbnf = { gbnf: string } | { refusal: string };

/** Some fixes read the whole source, and a pasted novel has thousands of faults. */
const MOST_FIXED = 30;

function withFixes(sourceIndex: SourceIndex, diagnostics: readonly Diagnostic[]): Problem[] {
  return diagnostics.map((diagnostic, index) =>
    index < MOST_FIXED ? { ...diagnostic, fixes: fixesFor(sourceIndex, diagnostic) } : diagnostic,
  );
}

/** A slip comes before other warnings, and is reported beside an error too, since it may be the cause. */
function withSlips(pattern: string, diagnostics: Problem[]): Problem[] {
  const slips = slipsIn(pattern).map(({ finding, fix }) => ({
    ...locate([finding], pattern)[0],
    fixes: [fix],
  }));
  return [...diagnostics.filter(isError), ...slips, ...diagnostics.filter((found) => !isError(found))];
}

async function check(constraint: Constraint): Promise<Checked> {
  const start = performance.now();
  const { diagnostics, toolCount } = await compiled(constraint).catch((error: unknown) => {
    if (error instanceof GrammarError) return { diagnostics: error.diagnostics, toolCount: undefined };
    throw error;
  });
  // This note is the same for every quoted string, and would crowd out the problems.
  const quoteNote = diagnostics.find(({ code }) => code === 'quote_without_source');
  let checked: Checked = {
    diagnostics: diagnostics.filter((found) => found.code !== quoteNote?.code || found === quoteNote),
    size: toolCount ? countOf(toolCount, 'tool') : undefined,
  };
  if (constraint.kind === 'regex') checked.diagnostics = withSlips(constraint.source, checked.diagnostics);
  if (constraint.kind === 'gbnf' && diagnostics[0]?.code !== 'limit_source') {
    const sourceIndex = new SourceIndex(constraint.source);
    checked = {
      diagnostics: withFixes(sourceIndex, diagnostics),
      size: countOf(sourceIndex.definitions.size, 'rule'),
    };
  }
  return { ...checked, milliseconds: performance.now() - start };
}

async function toGbnf(constraint: Constraint, prompt?: string): Promise<AsGbnf> {
  const { writeGbnf } = await import('../../grammar/writers/gbnf/index.ts');
  try {
    const { ruleSet, diagnostics } = await compiled(constraint);
    const quote = diagnostics.find(({ code }) => code === 'quote_without_source');
    if (!quote) return { gbnf: writeGbnf(ruleSet.root) };
    if (prompt === undefined)
      return {
        refusal: `\`x-quote\` at #${quote.pointer} depends on the prompt. Export writes the GBNF for the one on screen.`,
      };
    const compile = await loadCompiler(constraint);
    return { gbnf: writeGbnf((await compile(constraint, prompt)).ruleSet.root) };
  } catch (error) {
    if (error instanceof GrammarError) return { refusal: refusalOf(error) };
    throw error;
  }
}

/** The message of an export's fault names its field. Its line is one of the schema as JSON, and not of the editor. */
function refusalOf({ message, diagnostics: [fault] }: GrammarError): string {
  return fault.code === 'export_needs_memory'
    ? `${fault.message} To export without this check, tick “Ignore what cannot be enforced”.`
    : message;
}

/** GBNF is rewritten only if llama.cpp would refuse or change it: some builds then answer with no grammar. */
async function toLlamaGbnf(constraint: Constraint, prompt?: string): Promise<AsGbnf> {
  if (constraint.kind !== 'gbnf') return toGbnf(constraint, prompt);
  const { diagnostics } = await check(constraint);
  const differs = diagnostics.some(({ code }) => code.startsWith('llama_'));
  return differs ? toGbnf(constraint) : { gbnf: constraint.source };
}

/** What the checking worker exposes. Each takes the constraint first. The page imports only the type. */
export const checks = {
  /** Answers once the code that compiles the constraint has loaded. */
  ready: async (constraint: Constraint): Promise<void> => void (await loadCompiler(constraint)),
  check,
  toGbnf,
  toLlamaGbnf,
  labels: async (constraint: Constraint): Promise<Labels | undefined> =>
    (await import('./labels.ts')).labelsOf(constraint),
  ...explainChecks,
};

export type Checks = typeof checks;
