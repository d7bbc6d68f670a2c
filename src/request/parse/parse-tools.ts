import * as v from 'valibot';
import { checkTools } from '../../grammar/frontends/tools/check-tools.ts';
import { TOOL_FORMAT_NAMES, type Tool } from '../../grammar/frontends/tools/index.ts';
import type { ConstraintFields, ToolFields, ToolRequest } from '../request.ts';
import { aBoolean, anObject, aString, oneOf, openObject, type SchemasOf } from '../validate.ts';
import { field, invalidRequest, words } from '../wording.ts';
import { copyAsJson, parseSchemaOptions, postable } from './parse-schema.ts';

const aToolChoice = v.union(
  [
    oneOf('auto', 'none', 'required'),
    openObject({ type: oneOf('function'), function: openObject({ name: aString }) }),
  ],
  'one of "auto", "none", "required", or { type: "function", function: { name } }',
);

/** The tools' schemas, and LocalAI's block, are checked as they are compiled. */
export const toolFields = {
  tools: v.optional(v.custom<Tool[]>(Array.isArray, 'an array')),
  toolChoice: v.optional(aToolChoice),
  parallelToolCalls: v.optional(aBoolean),
  toolFormat: v.optional(oneOf(...TOOL_FORMAT_NAMES)),
  localAi: v.optional(anObject),
} satisfies SchemasOf<ToolFields>;

export function parseTools(fields: ToolFields & ConstraintFields): ToolRequest {
  const { tools = [], toolChoice: choice = 'auto', parallelToolCalls, toolFormat, localAi } = fields;
  const rival = (['grammar', 'lark', 'regex'] as const).find((name) => fields[name] !== undefined);
  if (tools.length > 0 && rival) {
    throw invalidRequest(
      words`${field(rival)} cannot be used with ${field('tools')}, which make a grammar of their own.`,
    );
  }
  if (tools.length === 0 && choice !== 'auto' && choice !== 'none') {
    throw invalidRequest(
      words`${field('toolChoice')} asks for a call, but the request has no ${field('tools')}.`,
    );
  }
  const schemaOptions = parseSchemaOptions(fields);
  // Only the answer can be YAML.
  delete schemaOptions.as;
  const checked = tools.length > 0 ? checkTools(copyAsJson(['tools'], tools)) : undefined;
  return {
    schemaOptions,
    tools: checked?.tools.map(withPostableParameters) ?? [],
    schemaPointers: checked?.schemaPointers,
    choice,
    parallel: parallelToolCalls,
    format: toolFormat,
    localAi: localAi && copyAsJson(['localAi'], localAi),
  };
}

function withPostableParameters(tool: Tool): Tool {
  const given = tool.function.parameters;
  return given ? { ...tool, function: { ...tool.function, parameters: postable(given) } } : tool;
}
