import { ARGUMENTS, calls, ID, NAME } from '../parts.ts';
import { JSON_SYNTAX } from '../syntaxes/json.ts';
import type { ToolFormat } from '../tool-format.ts';

const OPENER = '[TOOL_CALLS]';

/** Mistral Small 3.2. */
export const mistralSmall: ToolFormat<'mistral-small'> = {
  name: 'mistral-small',
  isUsedBy: (template) => template.includes(OPENER) && template.includes('[CALL_ID]'),
  syntax: JSON_SYNTAX,
  calls: (parallel) => [calls([OPENER, NAME, '[CALL_ID]', ID, '[ARGS]', ARGUMENTS], parallel && [])],
};
