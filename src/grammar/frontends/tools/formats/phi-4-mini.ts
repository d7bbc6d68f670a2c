import { jsonArray, jsonCall } from '../json-parts.ts';
import { JSON_SYNTAX } from '../syntaxes/json.ts';
import type { ToolFormat } from '../tool-format.ts';

const OPENER = '<|tool_call|>';

export const phi4Mini: ToolFormat<'phi-4-mini'> = {
  name: 'phi-4-mini',
  isUsedBy: (template) => template.includes('<|tool|>') && template.includes('<|/tool|>'),
  syntax: JSON_SYNTAX,
  calls: (parallel) => [OPENER, ...jsonArray(jsonCall(), parallel), '<|/tool_call|>'],
  opener: [OPENER],
};
