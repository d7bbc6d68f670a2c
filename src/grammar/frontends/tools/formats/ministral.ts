import { ARGUMENTS, calls, NAME } from '../parts.ts';
import { JSON_SYNTAX } from '../syntaxes/json.ts';
import type { ToolFormat } from '../tool-format.ts';

const OPENER = '[TOOL_CALLS]';

/** Ministral 3. */
export const ministral: ToolFormat<'ministral'> = {
  name: 'ministral',
  isUsedBy: (template) => template.includes(OPENER) && template.includes('[ARGS]'),
  syntax: JSON_SYNTAX,
  calls: (parallel) => [calls([OPENER, NAME, '[ARGS]', ARGUMENTS], parallel && [])],
};
