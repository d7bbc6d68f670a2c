import { ARGUMENTS, calls, NAME, space } from '../parts.ts';
import { PARAMETER_TAGS } from '../syntaxes/parameter-tags.ts';
import type { ToolFormat } from '../tool-format.ts';

const OPENER = '<tool_call>';
const CALL = [
  OPENER,
  space('\n'),
  '<function=',
  NAME,
  '>\n',
  ARGUMENTS,
  '</function>',
  space('\n'),
  '</tool_call>',
];

/** Qwen3.5 and Qwen3-Coder. */
export const qwenXml: ToolFormat<'qwen-xml'> = {
  name: 'qwen-xml',
  isUsedBy: (template) => [OPENER, '<function=', '<parameter='].every((marker) => template.includes(marker)),
  syntax: PARAMETER_TAGS,
  calls: (parallel) => [calls(CALL, parallel && [space('\n')])],
  opener: [OPENER],
  openerInReasoning: OPENER,
};
