import { calls, jsonCall, space, type ToolFormat } from '../parts.ts';
import { JSON_SYNTAX } from '../syntaxes/json.ts';

const OPENER = '<tool_call>';
const CALL = [OPENER, space('\n'), ...jsonCall(), space('\n'), '</tool_call>'];

/** Hermes 2 Pro and 3, Qwen2.5 and Qwen3. */
export const hermes: ToolFormat<'hermes'> = {
  name: 'hermes',
  isUsedBy: (template) => template.includes(OPENER),
  syntax: JSON_SYNTAX,
  calls: (parallel) => [calls(CALL, parallel && [space('\n')])],
  opener: [OPENER],
};
