import { jsonArray, jsonCall } from '../json-parts.ts';
import { calls, either } from '../parts.ts';
import { JSON_SYNTAX } from '../syntaxes/json.ts';
import type { ToolFormat } from '../tool-format.ts';

/** `{"name": "f", "arguments": {…}}`, or an array of them. No template asks for it. */
export function jsonFormat(nameKey?: string, argumentsKey?: string): ToolFormat<'json'> {
  const call = jsonCall(nameKey, argumentsKey);
  return {
    name: 'json',
    isUsedBy: () => false,
    syntax: JSON_SYNTAX,
    calls: (parallel) => (parallel ? [either(jsonArray(call, true), [calls(call)])] : [calls(call)]),
    isBare: true,
  };
}
