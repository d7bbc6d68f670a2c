import { ARGUMENTS, calls, NAME } from '../parts.ts';
import { markedStrings } from '../syntaxes/marked-strings.ts';
import type { ToolFormat } from '../tool-format.ts';

const OPENER = '<|tool_call>';

export const gemma4: ToolFormat<'gemma-4'> = {
  name: 'gemma-4',
  isUsedBy: (template) => template.includes(OPENER),
  syntax: markedStrings('<|"|>'),
  calls: (parallel) => [calls([OPENER, 'call:', NAME, ARGUMENTS, '<tool_call|>'], parallel && [])],
  opener: [OPENER],
  endOfCalls: '<|tool_response>',
};
