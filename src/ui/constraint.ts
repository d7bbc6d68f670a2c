import type { ConstraintFields } from '../generate/request.ts';

export const KINDS = {
  gbnf: { name: 'GBNF', noun: 'Grammar' },
  schema: { name: 'JSON Schema', noun: 'Schema' },
  regex: { name: 'Regex', noun: 'Regex' },
};

export type Kind = keyof typeof KINDS;

/** A stretch of a constraint's source, in UTF-16 units. */
export interface Span {
  from: number;
  to: number;
}

/** What the user wrote to hold the output to, and the language that it is written in. */
export interface Constraint {
  kind: Kind;
  source: string;
  /** For a schema: what cannot be enforced is a warning, not an error. */
  ignoresUnsupported?: boolean;
}

export function sameConstraint(a: Constraint, b: Constraint): boolean {
  return a.kind === b.kind && a.source === b.source && !a.ignoresUnsupported === !b.ignoresUnsupported;
}

/** The constraint as a request states it. */
export function fieldsOf({ kind, source, ignoresUnsupported }: Constraint): ConstraintFields {
  switch (kind) {
    case 'gbnf':
      return { grammar: source };
    case 'schema':
      return { schema: source, schemaOptions: { unsupported: ignoresUnsupported ? 'ignore' : 'refuse' } };
    case 'regex':
      return { regex: source };
  }
}
