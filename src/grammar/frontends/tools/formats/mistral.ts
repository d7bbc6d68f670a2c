import { jsonArray, jsonCall, jsonMember } from '../json-parts.ts';
import { either, ID } from '../parts.ts';
import { JSON_SYNTAX } from '../syntaxes/json.ts';
import type { ToolFormat } from '../tool-format.ts';

const OPENER = '[TOOL_CALLS]';
const CALL = jsonCall('name', 'arguments', jsonMember('id', '"', ID, '"'));

/** Mistral Nemo, and v0.3, which puts a space before the array. */
export const mistral: ToolFormat<'mistral'> = {
  name: 'mistral',
  isUsedBy: (template) => template.includes(OPENER),
  syntax: JSON_SYNTAX,
  calls: (parallel) => [OPENER, either([], [' ']), ...jsonArray(CALL, parallel)],
  opener: [OPENER],
};
