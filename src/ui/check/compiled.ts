import { readGbnf } from '../../grammar/frontends/gbnf/index.ts';
import { GrammarError, type Diagnostic } from '../../grammar/ir/diagnostic.ts';
import type { RuleSet } from '../../grammar/ir/rule-set.ts';
import { sameConstraint, type Constraint, type Span } from '../constraint.ts';
import { loadReader } from '../read-document.ts';

/** Not a `Grammar`, since that class would bring every front end and writer onto the first screen. */
export interface Compiled {
  /** For a schema, `ruleSet.source` is its JSON text, which is not the editor's text if that is YAML. */
  ruleSet: RuleSet;
  diagnostics: readonly Diagnostic[];
  /** For a schema or tools: where a JSON pointer leads in the editor's text. */
  spanOf?: (pointer: string) => Span | undefined;
  toolCount?: number;
}

type Compiler = (constraint: Constraint, quoted?: string) => Compiled | Promise<Compiled>;

function compileGbnf({ source }: Constraint): Compiled {
  const { root, diagnostics } = readGbnf(source, 'root');
  if (!root) throw new GrammarError(diagnostics);
  return { ruleSet: { root, source }, diagnostics };
}

/** Loads the code that the constraint needs, which for GBNF is none. */
export async function loadCompiler({ kind, source }: Constraint): Promise<Compiler> {
  if (kind === 'gbnf') return compileGbnf;
  const [{ compileAsEngine }] = await Promise.all([
    import('./compile-as-engine.ts'),
    (kind === 'schema' || kind === 'tools') && loadReader(source),
  ]);
  return compileAsEngine;
}

let last: { constraint: Constraint; result: Promise<Compiled> } | undefined;

/**
 * In the worker. The last result is kept, so that all the questions about one text compile it once.
 * @throws {GrammarError} with places in the editor's text.
 */
export function compiled(constraint: Constraint): Promise<Compiled> {
  if (!last || !sameConstraint(last.constraint, constraint)) {
    last = { constraint, result: loadCompiler(constraint).then((compile) => compile(constraint)) };
  }
  return last.result;
}
