import { parseExactJson } from '../grammar/frontends/documents/exact-json.ts';
import type { Tool, ToolFormatName } from '../grammar/frontends/tools/index.ts';
import type { ConstraintFields, ToolFields } from '../request/request.ts';
import { readDocument } from './read-document.ts';

export const KINDS = {
  gbnf: { name: 'GBNF', noun: 'Grammar' },
  schema: { name: 'JSON Schema', noun: 'Schema' },
  regex: { name: 'Regex', noun: 'Regex' },
  lark: { name: 'Lark', noun: 'Grammar' },
  tools: { name: 'Tools', noun: 'Tools' },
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
  /** A schema, or an array of tools in OpenAI's shape, is JSON or YAML. */
  source: string;
  /** For a schema or tools: what cannot be enforced is a warning, not an error. */
  ignoresUnsupported?: boolean;
  /** For a schema: the answer is YAML, not JSON. */
  writesYaml?: boolean;
  /** For tools: how calls are written. Without it a model uses its own format, and tests use 'json'. */
  toolFormat?: ToolFormatName;
}

export function sameConstraint(a: Constraint, b: Constraint): boolean {
  return (
    a.kind === b.kind &&
    a.source === b.source &&
    !a.ignoresUnsupported === !b.ignoresUnsupported &&
    !a.writesYaml === !b.writesYaml &&
    a.toolFormat === b.toolFormat
  );
}

/**
 * The constraint as a request states it. `schema` is always JSON text.
 * @throws {GrammarError} if a schema or tools are neither JSON nor YAML.
 */
export async function fieldsOf(constraint: Constraint): Promise<ConstraintFields & ToolFields> {
  const { kind, source } = constraint;
  if (kind === 'gbnf') return { grammar: source };
  if (kind === 'regex' || kind === 'lark') return { [kind]: source };
  return fieldsWith(constraint, (await readDocument(kind, source)).json);
}

/** As `fieldsOf`, for a schema or tools whose source has been read as `json`. */
export function fieldsWith(constraint: Constraint, json: string): ConstraintFields & ToolFields {
  const { kind, ignoresUnsupported, writesYaml, toolFormat } = constraint;
  const schemaOptions = { unsupported: ignoresUnsupported ? 'ignore' : 'refuse' } as const;
  return kind === 'tools'
    ? { tools: parseExactJson(json) as Tool[], schemaOptions, ...(toolFormat && { toolFormat }) }
    : { schema: json, schemaOptions, ...(writesYaml && { as: 'yaml' }) };
}
