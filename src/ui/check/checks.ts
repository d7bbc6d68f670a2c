import { GrammarError, type Diagnostic } from '../../ir/diagnostic.ts';
import type { Constraint } from '../constraint.ts';
import { compiled, loadCompiler } from './compiled.ts';

/** Plain data, since a thrown error loses its diagnostics on the way out of the worker. */
export interface Checked {
  diagnostics: Diagnostic[];
}

export type AsGbnf = { gbnf: string } | { refusal: string };

async function check(constraint: Constraint): Promise<Checked> {
  try {
    return { diagnostics: [...(await compiled(constraint)).diagnostics] };
  } catch (error) {
    if (error instanceof GrammarError) return { diagnostics: error.diagnostics };
    throw error;
  }
}

async function toGbnf(constraint: Constraint): Promise<AsGbnf> {
  const { writeGbnf } = await import('../../writers/gbnf/index.ts');
  try {
    return { gbnf: writeGbnf((await compiled(constraint)).ir.root) };
  } catch (error) {
    if (error instanceof GrammarError) return { refusal: error.message };
    throw error;
  }
}

/** What the checking worker exposes. Each takes the constraint first. The page imports only the type. */
export const checks = {
  /** Answers once the code that compiles the constraint has loaded. */
  ready: async (constraint: Constraint): Promise<void> => void (await loadCompiler(constraint)),
  check,
  toGbnf,
};

export type Checks = typeof checks;
