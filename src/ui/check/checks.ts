import { checkGbnf, type Diagnostic } from '../../grammar/index.ts';
import type { Constraint } from '../constraint.ts';

const checkByKind: Record<Constraint['kind'], (source: string) => Diagnostic[]> = { gbnf: checkGbnf };

/** What the checking worker exposes. The page imports only its type. */
export const checks = {
  /** Answers once the worker's script has loaded. */
  ready: (): void => {},
  check: ({ kind, source }: Constraint): Diagnostic[] => checkByKind[kind](source),
};
