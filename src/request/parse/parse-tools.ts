import {
  aBoolean,
  anArray,
  anObject,
  invalidRequest,
  isRecord,
  oneOf,
  type FieldRules,
} from '../check-fields.ts';
import { TOOL_FORMAT_NAMES } from '../../grammar/frontends/tools/index.ts';
import { parseSchemaOptions } from './parse-constraint.ts';
import { copyAsJson } from './parse-schema.ts';
import type { ConstraintFields, ToolFields, ToolRequest } from '../request.ts';

const namedChoice = oneOf('auto', 'none', 'required');

export const toolRules: FieldRules<ToolFields> = {
  tools: anArray,
  toolChoice: {
    expected: `${namedChoice.expected}, or { type: "function", function: { name } }`,
    test: (value) =>
      namedChoice.test(value) ||
      (isRecord(value) &&
        value.type === 'function' &&
        isRecord(value.function) &&
        typeof value.function.name === 'string'),
  },
  parallelToolCalls: aBoolean,
  toolFormat: oneOf(...TOOL_FORMAT_NAMES),
  localAi: anObject,
};

/** Of fields that have passed `toolRules`. The tools themselves are checked as they are compiled. */
export function parseTools(fields: ToolFields & ConstraintFields): ToolRequest {
  const { tools = [], toolChoice: choice = 'auto', parallelToolCalls, toolFormat, localAi } = fields;
  const rival = (['grammar', 'regex'] as const).find((name) => fields[name] !== undefined);
  if (tools.length > 0 && rival) {
    throw invalidRequest(`"${rival}" cannot be used with "tools", which make a grammar of their own.`);
  }
  if (tools.length === 0 && choice !== 'auto' && choice !== 'none') {
    throw invalidRequest('"toolChoice" asks for a call, but the request has no "tools".');
  }
  const schemaOptions = parseSchemaOptions(fields);
  // Only the answer can be YAML.
  delete schemaOptions.as;
  return {
    schemaOptions,
    tools: copyAsJson('tools', tools),
    choice: copyAsJson('toolChoice', choice),
    parallel: parallelToolCalls,
    format: toolFormat,
    localAi: localAi && copyAsJson('localAi', localAi),
  };
}
