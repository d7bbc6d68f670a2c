import { Grammar, type SchemaOptions } from '../grammar/index.ts';

export interface SchemaSpec {
  kind: 'schema';
  /** JSON Schema, or its JSON text. */
  source: object | boolean | string;
  options: SchemaOptions;
}

/** A constraint that has not been compiled. It is JSON data, so it can be posted to a worker and compared. */
export type ConstraintSpec =
  | { kind: 'gbnf'; source: string }
  /** `flags` is set for what was a `RegExp`. */
  | { kind: 'regex'; source: string; flags?: string }
  | SchemaSpec;

/** Narrower than the grammar's own defaults: small models wander less, and more tokens are forced. */
const NARROW_SCHEMA_OPTIONS: SchemaOptions = {
  whitespace: 'spaced',
  extraProperties: 'forbid',
  keyOrder: 'fixed',
};

/** @throws {GrammarError} */
export function compile(spec: ConstraintSpec): Grammar {
  switch (spec.kind) {
    case 'gbnf':
      return Grammar.fromGbnf(spec.source);
    case 'regex':
      return Grammar.fromRegex(spec.flags === undefined ? spec.source : new RegExp(spec.source, spec.flags));
    case 'schema':
      return Grammar.fromJsonSchema(spec.source, { ...NARROW_SCHEMA_OPTIONS, ...spec.options });
  }
}
