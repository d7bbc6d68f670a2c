import * as v from 'valibot';
import { parseExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import { nestsTooDeeply } from '../../grammar/frontends/json-schema/document/json.ts';
import { LIMITS } from '../../grammar/ir/limits.ts';
import { messageOf } from '../engine-error.ts';
import { isRecord } from '../is-record.ts';
import type { EarlierCall, Message } from '../message.ts';
import {
  aBoolean,
  anObject,
  aString,
  closedObject,
  listOf,
  oneOf,
  someText,
  type SchemasOf,
} from '../validate.ts';
import { field, invalidRequest, words, type Path } from '../wording.ts';
import { jsonTextOf } from './parse-schema.ts';

const aCall = closedObject({
  id: v.optional(aString),
  name: someText,
  arguments: v.optional(v.union([anObject, aString], 'an object or its JSON text'), ''),
  // A result's calls have these besides.
  argumentsText: v.optional(aString),
  complete: v.optional(aBoolean),
} satisfies SchemasOf<EarlierCall & { argumentsText?: string; complete?: boolean }>);

export const aMessage = closedObject({
  role: oneOf('system', 'user', 'assistant', 'tool'),
  content: v.optional(aString),
  toolCalls: v.optional(listOf(aCall)),
  reasoning: v.optional(aString),
  toolCallId: v.optional(aString),
  name: v.optional(aString),
} satisfies Record<keyof Message, v.GenericSchema>);

type GivenMessage = v.InferOutput<typeof aMessage>;

const ROLE_OF_FIELD = Object.entries({
  toolCalls: 'assistant',
  reasoning: 'assistant',
  toolCallId: 'tool',
  name: 'tool',
});

/**
 * Takes a final assistant message, which the model is to continue, off the conversation. Every call's arguments
 * become an object. `isShaped` is whether tools or a schema shape the reply.
 */
export function parseMessages(
  given: GivenMessage[],
  isShaped: boolean,
): { messages: Message[]; prefill: string } {
  const messages = given.map((message, index) => parseMessage(['messages', index], message));
  const last = messages.at(-1);
  if (last?.role !== 'assistant') return { messages, prefill: '' };
  messages.pop();

  const all = field('messages');
  const lastPath = ['messages', messages.length];
  if (messages.length === 0) throw invalidRequest(words`${all} must have more than an assistant message.`);
  if (messages.at(-1)?.role === 'assistant')
    throw invalidRequest(words`${all} must not end with two assistant messages.`);
  if (last.toolCalls) throw invalidRequest(words`${all} must not end with calls: add the result of each.`);
  if (last.reasoning)
    throw invalidRequest(
      'A final assistant message cannot have reasoning: only its text is continued.',
      lastPath,
    );
  // Some clients add an empty message for the reply to go in.
  if (last.content && isShaped) {
    throw invalidRequest(
      'A final assistant message cannot be used with tools or a schema, which shape a reply from its start.',
      lastPath,
    );
  }
  return { messages, prefill: last.content };
}

function parseMessage(path: Path, message: GivenMessage): Message {
  const { role, content, toolCalls = [], ...others } = message;
  for (const [name, owner] of ROLE_OF_FIELD) {
    if (name in message && role !== owner)
      throw invalidRequest(words`${field(...path, name)} belongs to the role "${owner}", not "${role}".`);
  }
  const calls = toolCalls.map((call, index) => parseCall([...path, 'toolCalls', index], call));
  if (calls.length > 0) return { role, content: content ?? '', ...others, toolCalls: calls };
  if (content === undefined) throw invalidRequest(words`${field(...path, 'content')} is missing.`);
  return { role, content, ...others };
}

function parseCall(path: Path, call: v.InferOutput<typeof aCall>): EarlierCall {
  if (call.complete === false)
    throw invalidRequest(words`${field(...path)} was cut short, so it cannot have been run.`);
  return { id: call.id, name: call.name, arguments: parseArguments([...path, 'arguments'], call.arguments) };
}

function parseArguments(path: Path, given: object | string): object {
  const json = typeof given === 'string' ? given : jsonTextOf(path, given);
  if (nestsTooDeeply(json))
    throw invalidRequest(words`${{ path }} nests deeper than the limit of ${LIMITS.nesting}.`);
  let parsed: unknown;
  try {
    // Clients send an empty string for a tool that takes nothing.
    parsed = parseExactJson(json.trim() || '{}');
  } catch (cause) {
    throw invalidRequest(words`${{ path }} is not JSON: ${messageOf(cause)}.`);
  }
  if (!isRecord(parsed)) throw invalidRequest(words`${{ path }} must be the JSON text of an object.`);
  return parsed;
}
