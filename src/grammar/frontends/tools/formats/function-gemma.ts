import { ARGUMENTS, calls, NAME, space } from '../parts.ts';
import { markedStrings } from '../syntaxes/marked-strings.ts';
import type { ToolFormat } from '../tool-format.ts';

const OPENER = '<start_function_call>';

export const functionGemma: ToolFormat<'function-gemma'> = {
  name: 'function-gemma',
  isUsedBy: (template) => template.includes(OPENER),
  syntax: markedStrings('<escape>'),
  calls: (parallel) => [
    calls([OPENER, 'call:', NAME, ARGUMENTS, '<end_function_call>'], parallel && [space()]),
  ],
  opener: [OPENER],
  endOfCalls: '<start_function_response>',
};
