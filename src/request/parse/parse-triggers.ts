import {
  anArray,
  aToken,
  checkField,
  checkFields,
  checkItems,
  aBoolean,
  invalidRequest,
  oneOf,
  someText,
  type FieldRules,
} from '../check-fields.ts';
import type { Trigger } from '../../grammar/matcher/triggers/trigger.ts';
import type { GenerateRequest, ParsedRequest } from '../request.ts';

type TriggerFields = Pick<GenerateRequest, 'triggers' | 'preservedTokens'>;

export const triggerRules: FieldRules<TriggerFields> = {
  triggers: {
    expected: 'an array of at least one trigger',
    test: (value) => anArray.test(value) && (value as []).length > 0,
  },
  preservedTokens: anArray,
};

const oneTriggerRules: FieldRules<Trigger> = {
  type: oneOf('word', 'token', 'pattern', 'pattern_full'),
  value: aToken,
  atStart: aBoolean,
};

export function parseTriggers(
  { triggers = [], preservedTokens = [] }: TriggerFields,
  { constraint, tools }: Pick<ParsedRequest, 'constraint' | 'tools'>,
): Pick<ParsedRequest, 'triggers' | 'preservedTokens'> {
  if (triggers.length > 0 && tools.tools.length > 0) {
    throw invalidRequest(
      '"triggers" cannot be used with "tools": toolChoice "auto" already leaves prose free.',
    );
  }
  if (triggers.length > 0 && !constraint) throw invalidRequest('"triggers" need a constraint to start.');
  return {
    triggers: Array.from(triggers, (trigger, index) => parseTrigger(`triggers[${index}]`, trigger)),
    preservedTokens: checkItems('preservedTokens', preservedTokens, someText),
  };
}

function parseTrigger(path: string, input: unknown): Trigger {
  const { type, value, atStart } = checkFields<Trigger>(path, input, oneTriggerRules, `${path}.`);
  if (type === undefined) throw invalidRequest(`"${path}.type" is missing.`);
  checkField(`${path}.value`, value, type === 'token' ? aToken : someText);
  return { type, value, atStart } as Trigger;
}
