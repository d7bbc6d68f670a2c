import { ARGUMENTS, calls, NAME, space, type Parts } from './parts.ts';

export const COMMA: Parts = [space(), ',', space(' ')];

export function jsonMember(key: string, ...value: Parts): Parts {
  return [JSON.stringify(key), space(), ':', space(' '), ...value];
}

export function jsonObject(...members: Parts[]): Parts {
  return [
    '{',
    space(),
    ...members.flatMap((member, at) => (at ? [...COMMA, ...member] : member)),
    space(),
    '}',
  ];
}

export function jsonCall(nameKey = 'name', argumentsKey = 'arguments', ...others: Parts[]): Parts {
  return jsonObject(jsonMember(nameKey, '"', NAME, '"'), jsonMember(argumentsKey, ARGUMENTS), ...others);
}

export function jsonArray(call: Parts, parallel: boolean): Parts {
  return ['[', space(), calls(call, parallel && COMMA), space(), ']'];
}
