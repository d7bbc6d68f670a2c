import { COMMA, jsonMember, jsonObject } from '../json-parts.ts';
import { ARGUMENTS, calls, either, NAME, space } from '../parts.ts';
import { JSON_SYNTAX } from '../syntaxes/json.ts';
import type { ToolFormat } from '../tool-format.ts';

const TYPE = either([], [...jsonMember('type', '"function"'), ...COMMA]);
const CALL = jsonObject([TYPE, ...jsonMember('name', '"', NAME, '"')], jsonMember('parameters', ARGUMENTS));

export const llamaJson: ToolFormat<'llama-json'> = {
  name: 'llama-json',
  isUsedBy: (template) => template.includes('<|start_header_id|>') && template.includes('ipython'),
  syntax: JSON_SYNTAX,
  calls: (parallel) => [either([], ['<|python_tag|>']), calls(CALL, parallel && [';', space(' ')])],
  isBare: true,
  endOfCalls: '<|eom_id|>',
};
