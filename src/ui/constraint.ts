/** What the user wrote to hold the output to, and the language that it is written in. */
export interface Constraint {
  kind: 'gbnf';
  source: string;
}

export function sameConstraint(a: Constraint, b: Constraint): boolean {
  return a.kind === b.kind && a.source === b.source;
}
