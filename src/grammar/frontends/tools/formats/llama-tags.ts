import { ARGUMENTS, calls, NAME, space } from '../parts.ts';
import { JSON_SYNTAX } from '../syntaxes/json.ts';
import type { ToolFormat } from '../tool-format.ts';

export const llamaTags: ToolFormat<'llama3.1'> = {
  name: 'llama3.1',
  isUsedBy: (template) => template.includes('<|start_header_id|>') && template.includes('<function='),
  syntax: JSON_SYNTAX,
  calls: (parallel) => [calls(['<function=', NAME, '>', ARGUMENTS, '</function>'], parallel && [space()])],
  endOfCalls: '<|eom_id|>',
};
