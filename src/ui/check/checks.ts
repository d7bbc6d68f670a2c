import { compile } from '../../generate/constraint-spec.ts';
import { parseConstraint } from '../../generate/parse-constraint.ts';
import { GrammarError, type Diagnostic } from '../../grammar/index.ts';
import { fieldsOf, type Constraint } from '../constraint.ts';

/** Compiles as the engine would, so that the two never disagree. */
function check(constraint: Constraint): Diagnostic[] {
  const { spec } = parseConstraint(fieldsOf(constraint));
  try {
    return spec ? [...compile(spec).diagnostics] : [];
  } catch (error) {
    if (error instanceof GrammarError) return error.diagnostics;
    throw error;
  }
}

/** What the checking worker exposes. The page imports only its type. */
export const checks = {
  /** Answers once the worker's script has loaded. */
  ready: (): void => {},
  check,
};
