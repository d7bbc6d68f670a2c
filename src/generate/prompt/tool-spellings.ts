import { isRecord } from '../../request/is-record.ts';
import type { Tool } from '../../grammar/frontends/tools/index.ts';

type Schema = Record<string, unknown>;
type Fill = (schema: Schema) => Schema;

const withDescription: Fill = (schema) => ({ description: '', ...schema });
const withOneType: Fill = (schema) => ({
  ...withDescription(schema),
  type: [schema.type ?? ''].flat().join('|'),
});

/**
 * The ways to give tools to a template, the truest first. Python's Jinja reads any value as text, even a
 * missing one, where ours raises. Only the prompt sees these.
 */
export function spellingsOf(tools: readonly Tool[]): (readonly Tool[])[] {
  return [tools, ...[withDescription, withOneType].map((fill) => tools.map((tool) => fillTool(tool, fill)))];
}

function fillTool(tool: Tool, fill: Fill): Tool {
  const description = tool.function.description ?? '';
  const given = isRecord(tool.function.parameters) ? tool.function.parameters : {};
  const parameters = { properties: {}, ...fillInside(given, fill) };
  return { ...tool, function: { ...tool.function, description, parameters } };
}

function fillInside(schema: Schema, fill: Fill): Schema {
  const { properties, items } = schema;
  const filled = (inner: unknown): Schema => fill(isRecord(inner) ? fillInside(inner, fill) : {});
  return {
    ...schema,
    ...(isRecord(items) && { items: fillInside(items, fill) }),
    ...(isRecord(properties) && {
      properties: Object.fromEntries(
        Object.entries(properties).map(([name, inner]) => [name, filled(inner)]),
      ),
    }),
  };
}
