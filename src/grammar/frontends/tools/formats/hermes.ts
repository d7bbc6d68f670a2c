import { jsonCall } from '../json-parts.ts';
import { calls, space } from '../parts.ts';
import { JSON_SYNTAX } from '../syntaxes/json.ts';
import type { ToolFormat } from '../tool-format.ts';

const OPENER = '<tool_call>';
const CALL = [OPENER, space('\n'), ...jsonCall(), space('\n'), '</tool_call>'];

/** Hermes 2 Pro and 3, Qwen2.5 and Qwen3. */
export const hermes: ToolFormat<'hermes'> = {
  name: 'hermes',
  isUsedBy: (template) => template.includes(OPENER),
  syntax: JSON_SYNTAX,
  calls: (parallel) => [calls(CALL, parallel && [space('\n')])],
  opener: [OPENER],
  hasResultRole: true,
};
