import * as v from 'valibot';
import { aBoolean } from '../../request/validate.ts';
import { words } from '../../request/wording.ts';
import { badRequest } from '../route-error.ts';
import type { GenerateRequest } from '../../request/request.ts';
import type { Trigger } from '../../grammar/matcher/triggers/trigger.ts';
import type { RouteRequest } from '../route.ts';
import type { Fields } from './fields.ts';
import { someStrings } from './schemas.ts';

/** In the order of llama.cpp's numbers for them. */
const TYPES = ['token', 'word', 'pattern', 'pattern_full'] as const;
const aType = v.picklist([...TYPES.keys()], '0 (token), 1 (word), 2 (pattern) or 3 (whole pattern)');

/** llama.cpp's lazy grammars. */
export async function readTriggers({ body, engine }: RouteRequest): Promise<GenerateRequest> {
  const preservedTokens: string[] = [];
  body.standsFor(['preservedTokens'], 'preserved_tokens');
  body.standsFor(['text'], 'preserved_tokens');
  for (const text of body.get('preserved_tokens', someStrings) ?? []) {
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
  body.standsFor(['triggers'], 'grammar_triggers');
  const triggers = body.objects('grammar_triggers').map(readTrigger);
  if (triggers.length === 0)
    throw badRequest(words`${body.field('grammar_lazy')} needs at least one of "grammar_triggers".`);
  return { ...request, triggers };
}

function readTrigger(trigger: Fields, index: number): Trigger {
  const pass = <T>(key: keyof Trigger, name: string): T => {
    trigger.standsFor(['triggers', index, key], name);
    return trigger.get(name) as T;
  };
  // The form that llama.cpp had before triggers had types.
  if (trigger.has('word'))
    return { type: 'word', value: pass('value', 'word'), atStart: pass('atStart', 'at_start') };
  const type = TYPES[trigger.require('type', aType)];
  trigger.skip('token', 'value');
  return { type, value: pass<string>('value', type === 'token' && trigger.has('token') ? 'token' : 'value') };
}

/** In the form that it was read from. */
export function writeTrigger(trigger: Trigger): object {
  const { type, value } = trigger;
  if ('atStart' in trigger && trigger.atStart) return { word: value, at_start: true };
  return { type: TYPES.indexOf(type), ...(typeof value === 'number' ? { token: value } : { value }) };
}
