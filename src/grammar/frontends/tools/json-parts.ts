import { ARGUMENTS, calls, NAME, space, type FormatParts } from './parts.ts';

export const COMMA: FormatParts = [space(), ',', space(' ')];

export function jsonMember(key: string, ...value: FormatParts): FormatParts {
  return [JSON.stringify(key), space(), ':', space(' '), ...value];
}

export function jsonObject(...members: FormatParts[]): FormatParts {
  return [
    '{',
    space(),
    ...members.flatMap((member, at) => (at ? [...COMMA, ...member] : member)),
    space(),
    '}',
  ];
}

export function jsonCall(
  nameKey = 'name',
  argumentsKey = 'arguments',
  ...others: FormatParts[]
): FormatParts {
  return jsonObject(jsonMember(nameKey, '"', NAME, '"'), jsonMember(argumentsKey, ARGUMENTS), ...others);
}

export function jsonArray(call: FormatParts, parallel: boolean): FormatParts {
  return ['[', space(), calls(call, parallel && COMMA), space(), ']'];
}
