import { jsonArray, jsonCall, jsonMember, jsonObject } from '../json-parts.ts';
import { calls } from '../parts.ts';
import { JSON_SYNTAX } from '../syntaxes/json.ts';
import type { ToolFormat } from '../tool-format.ts';

/** For models that were taught no format: every reply is one JSON object. */
export const generic: ToolFormat<'generic'> = {
  name: 'generic',
  isUsedBy: () => true,
  syntax: JSON_SYNTAX,
  calls: (parallel) =>
    jsonObject(
      parallel
        ? jsonMember('tool_calls', ...jsonArray(jsonCall(), true))
        : jsonMember('tool_call', calls(jsonCall())),
    ),
  isBare: true,
  wrapsText: true,
};
