import * as v from 'valibot';
import type { ChooseRequest } from '../choose.ts';
import { isRecord } from '../is-record.ts';
import type { Message } from '../message.ts';
import type { SamplerSettings } from '../sampler-settings.ts';
import {
  aBoolean,
  anAbortSignal,
  anArray,
  aString,
  closedObject,
  someText,
  validate,
  type SchemasOf,
} from '../validate.ts';
import { field, invalidRequest, words } from '../wording.ts';
import { parseRequest, type ParsedRequest } from './parse-request.ts';
import { parseSampler, samplerFields } from './parse-sampler.ts';
import { checkChoiceCount, checkTokenisable } from './request-size.ts';

export interface Choice {
  label: string;
  /** Empty if it has none. */
  description: string;
}

/** A valid request to choose. It is plain data, so it can be posted to a worker. */
export interface ParsedChooseRequest {
  /** The conversation, as a request for free text. */
  chat: ParsedRequest;
  choices: Choice[];
  showChoices: boolean;
  sampler: SamplerSettings;
}

const aRequest = closedObject({
  prompt: v.optional(aString),
  messages: v.optional(anArray),
  choices: v.custom<object>(
    // A Set or a Map has no fields, so it would pass as an object with no labels.
    (given) => Array.isArray(given) || (isRecord(given) && !(Symbol.iterator in given)),
    "an array of labels, or a plain object with each label's description",
  ),
  showChoices: v.optional(aBoolean, true),
  cachePrompt: v.optional(aBoolean),
  signal: v.optional(anAbortSignal),
  ...samplerFields,
} satisfies SchemasOf<
  Omit<ChooseRequest, 'messages' | 'choices'> & { messages?: unknown[]; choices: object }
>);

export function parseChooseRequest(input: unknown): {
  request: ParsedChooseRequest;
  signal: AbortSignal | undefined;
} {
  const fields = validate(aRequest, input);
  const { prompt, messages, showChoices, cachePrompt, signal } = fields;
  if (prompt === undefined && !messages) throw invalidRequest('A request needs "prompt" or "messages".');
  const choices = parseChoices(fields.choices);
  const { request: chat } = parseRequest({ prompt, messages: messages as Message[], cachePrompt });
  if (chat.prefill)
    throw invalidRequest(
      words`${field('messages')} must not end with an assistant message: the choice is the reply.`,
    );
  return { request: { chat, choices, showChoices, sampler: parseSampler(fields, true) }, signal };
}

function parseChoices(given: object): Choice[] {
  const isList = Array.isArray(given);
  const labels: unknown[] = isList ? given : Object.keys(given);
  if (labels.length === 0) throw invalidRequest(words`${field('choices')} must have at least one label.`);
  checkChoiceCount(labels.length);
  const seen = new Set<string>();
  const choices = Array.from(labels, (unchecked, index): Choice => {
    const at = ['choices', isList ? index : (unchecked as string)];
    const label = validate(someText, unchecked, { at });
    if (seen.has(label)) throw invalidRequest(words`${field(...at)} repeats an earlier label.`);
    seen.add(label);
    return { label, description: isList ? '' : validate(aString, Reflect.get(given, label), { at }) };
  });
  checkTokenisable(
    'choices',
    choices.flatMap(({ label, description }) => [label, description]),
  );
  return choices;
}
