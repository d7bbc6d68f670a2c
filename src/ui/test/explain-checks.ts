import type { DiagramData } from '../../explain/diagram-types.ts';
import type { Explanation, Verdict } from '../../explain/types.ts';
import { Judge } from '../../explain/verdict.ts';
import { compile } from '../../generate/constraint-spec.ts';
import { parseConstraint } from '../../generate/parse-constraint.ts';
import { constraintOf } from '../../grammar/grammar.ts';
import type { Constraint } from '../constraint.ts';
import { fieldsOf } from '../constraint.ts';

function judgeOf(constraint: Constraint): Judge {
  const { spec } = parseConstraint(fieldsOf(constraint));
  if (!spec) throw new Error('There is no constraint.');
  return new Judge(constraintOf(compile(spec)));
}

export const explainChecks = {
  async explainAt(constraint: Constraint, textBefore: string, candidates: string[]): Promise<Explanation> {
    return { path: [], expected: [], blocked: [], ...judgeOf(constraint).next(textBefore, candidates) };
  },
};
export type { DiagramData, Explanation, Verdict };
