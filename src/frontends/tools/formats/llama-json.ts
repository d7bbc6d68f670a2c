import {
  ARGUMENTS,
  calls,
  COMMA,
  either,
  jsonMember,
  jsonObject,
  NAME,
  space,
  type ToolFormat,
} from '../parts.ts';
import { JSON_SYNTAX } from '../syntaxes/json.ts';

const TYPE = either([], [...jsonMember('type', '"function"'), ...COMMA]);
const CALL = jsonObject([TYPE, ...jsonMember('name', '"', NAME, '"')], jsonMember('parameters', ARGUMENTS));

export const llamaJson: ToolFormat<'llama-json'> = {
  name: 'llama-json',
  isUsedBy: (template) => template.includes('<|start_header_id|>') && template.includes('ipython'),
  syntax: JSON_SYNTAX,
  calls: (parallel) => [either([], ['<|python_tag|>']), calls(CALL, parallel && [';', space(' ')])],
  isBare: true,
};
