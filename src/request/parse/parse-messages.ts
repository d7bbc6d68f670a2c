import type { EarlierCall, Message } from '../message.ts';
import {
  aBoolean,
  anArray,
  aString,
  checkFields,
  invalidRequest,
  isRecord,
  oneOf,
  someText,
  type FieldRules,
} from '../check-fields.ts';
import { messageOf } from '../engine-error.ts';
import { nestsTooDeeply } from '../../grammar/frontends/json-schema/document/json.ts';
import { LIMITS } from '../../grammar/ir/limits.ts';
import { copyAsJson } from './parse-schema.ts';

const messageRules: FieldRules<Message> = {
  role: oneOf('system', 'user', 'assistant', 'tool'),
  content: aString,
  toolCalls: anArray,
  reasoning: aString,
  toolCallId: aString,
  name: aString,
};

const ROLE_OF_FIELD = { toolCalls: 'assistant', reasoning: 'assistant', toolCallId: 'tool', name: 'tool' };

/** With the fields that a result's calls have besides. */
type GivenCall = EarlierCall & { argumentsText: string; complete: boolean };

const callRules: FieldRules<GivenCall> = {
  id: aString,
  name: someText,
  arguments: {
    expected: 'an object or its JSON text',
    test: (value) => isRecord(value) || typeof value === 'string',
  },
  argumentsText: aString,
  complete: aBoolean,
};

/** In the copy, every call's arguments are an object. */
export function parseMessages(messages: readonly unknown[]): Message[] {
  return Array.from(messages, (message, index) => parseMessage(`messages[${index}]`, message));
}

function parseMessage(name: string, input: unknown): Message {
  const { role, content, ...rest } = checkFields<Message>(name, input, messageRules, `${name}.`);
  if (role === undefined) throw invalidRequest(`"${name}.role" is missing.`);
  for (const [field, owner] of Object.entries(ROLE_OF_FIELD)) {
    if (field in rest && role !== owner)
      throw invalidRequest(`"${name}.${field}" belongs to the role "${owner}", not "${role}".`);
  }
  const { toolCalls = [], ...others } = rest;
  const calls = Array.from(toolCalls, (call, index) => parseCall(`${name}.toolCalls[${index}]`, call));
  if (calls.length > 0) return { role, content: content ?? '', ...others, toolCalls: calls };
  if (content === undefined) throw invalidRequest(`"${name}.content" is missing.`);
  return { role, content, ...others };
}

function parseCall(path: string, input: unknown): EarlierCall {
  const { id, name, arguments: given = {}, complete } = checkFields(path, input, callRules, `${path}.`);
  if (name === undefined) throw invalidRequest(`"${path}.name" is missing.`);
  if (complete === false) throw invalidRequest(`"${path}" was cut short, so it cannot have been run.`);
  return { id, name, arguments: parseArguments(`${path}.arguments`, given) };
}

function parseArguments(path: string, given: unknown): object {
  const json = typeof given === 'string' ? given : JSON.stringify(copyAsJson(path, given));
  if (nestsTooDeeply(json))
    throw invalidRequest(`"${path}" nests deeper than the limit of ${LIMITS.nesting}.`);
  let parsed: unknown;
  try {
    // Clients send an empty string for a tool that takes nothing.
    parsed = JSON.parse(json.trim() || '{}');
  } catch (cause) {
    throw invalidRequest(`"${path}" is not JSON: ${messageOf(cause)}.`);
  }
  if (!isRecord(parsed)) throw invalidRequest(`"${path}" must be the JSON text of an object.`);
  return parsed;
}
