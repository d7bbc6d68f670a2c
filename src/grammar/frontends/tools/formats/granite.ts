import { jsonArray, jsonCall } from '../json-parts.ts';
import { JSON_SYNTAX } from '../syntaxes/json.ts';
import type { ToolFormat } from '../tool-format.ts';

const OPENER = '<|tool_call|>';

/** Granite 3. Granite 4 writes as Hermes does. */
export const granite: ToolFormat<'granite'> = {
  name: 'granite',
  isUsedBy: (template) => template.includes(OPENER) && template.includes('<|start_of_role|>'),
  syntax: JSON_SYNTAX,
  calls: (parallel) => [OPENER, ...jsonArray(jsonCall(), parallel)],
  opener: [OPENER],
  hasResultRole: true,
};
