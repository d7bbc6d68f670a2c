import { aBoolean, anIntegerFrom, aNumber, aString, invalidRequest } from '../../request/check-fields.ts';
import type { GenerateRequest } from '../../request/request.ts';
import type { Trigger } from '../../grammar/matcher/triggers/trigger.ts';
import type { Call } from '../route.ts';
import type { Fields } from './fields.ts';
import { someStrings } from './rules.ts';

/** In the order of llama.cpp's numbers for them. */
const TYPES = ['token', 'word', 'pattern', 'pattern_full'] as const;
const aType = aNumber('0 (token), 1 (word), 2 (pattern) or 3 (whole pattern)', (value) => value in TYPES);

/** llama.cpp's lazy grammars. */
export async function readTriggers({ body, engine }: Call): Promise<GenerateRequest> {
  const preservedTokens: string[] = [];
  for (const text of body.getFor<string[]>('preservedTokens', 'preserved_tokens', someStrings) ?? []) {
    if ((await engine.tokenize(text)).length === 1) preservedTokens.push(text);
    else
      body.warn(
        `${JSON.stringify(text)} in "preserved_tokens" was ignored: it is not one token of this model.`,
      );
  }
  const request = preservedTokens.length > 0 ? { preservedTokens } : {};

  if (!body.get('grammar_lazy', aBoolean)) {
    body.ignore('grammar_triggers', '"grammar_lazy" is not true, so the grammar held from the start');
    return request;
  }
  body.getFor('triggers', 'grammar_triggers');
  const triggers = body.objects('grammar_triggers').map(readTrigger);
  if (triggers.length === 0) throw invalidRequest('"grammar_lazy" needs at least one of "grammar_triggers".');
  return { ...request, triggers };
}

function readTrigger(trigger: Fields): Trigger {
  // The form that llama.cpp had before triggers had types.
  const word = trigger.get<string>('word', aString);
  if (word !== undefined) return { type: 'word', value: word, atStart: trigger.get('at_start', aBoolean) };
  const type = TYPES[trigger.require<number>('type', aType)];
  const id = type === 'token' ? trigger.get<number>('token', anIntegerFrom(0)) : undefined;
  trigger.skip('token', 'value');
  if (id !== undefined) return { type: 'token', value: id };
  const value = trigger.require<string>('value', aString);
  return { type, value };
}

/** In the form that it was read from. */
export function writeTrigger(trigger: Trigger): object {
  const { type, value } = trigger;
  if ('atStart' in trigger && trigger.atStart) return { word: value, at_start: true };
  return { type: TYPES.indexOf(type), ...(typeof value === 'number' ? { token: value } : { value }) };
}
