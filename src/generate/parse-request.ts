import type { Message } from '../chat/message.ts';
import {
  aBoolean,
  aNumber,
  aString,
  anAbortSignal,
  anIntegerFrom,
  checkField,
  checkFields,
  invalidRequest,
  isRecord,
  oneOf,
  type FieldRule,
  type FieldRules,
} from '../errors/check-fields.ts';
import { defaultSamplerSettings } from '../sampling/settings.ts';
import { constraintRules, parseConstraint } from './parse-constraint.ts';
import type { Validator } from './parse-schema.ts';
import type { GenerateRequest, LogitBias, ParsedRequest } from './request.ts';

const MAX_SEED = 2 ** 32 - 1;

const aProbability = aNumber('a number from 0 to 1', (value) => value >= 0 && value <= 1);
const anyNumber = aNumber('a finite number');

const requestRules: FieldRules<GenerateRequest> = {
  prompt: aString,
  messages: { expected: 'an array of messages', test: (value) => Array.isArray(value) && value.length > 0 },
  ...constraintRules,
  temperature: aNumber('a number of 0 or more', (value) => value >= 0),
  topK: anIntegerFrom(-1),
  topP: aProbability,
  minP: aProbability,
  typicalP: aProbability,
  xtcProbability: aProbability,
  xtcThreshold: aProbability,
  repeatPenalty: aNumber('a number over 0', (value) => value > 0),
  repeatLastN: anIntegerFrom(-1),
  frequencyPenalty: anyNumber,
  presencePenalty: anyNumber,
  minKeep: anIntegerFrom(0),
  seed: aNumber(
    `an integer from -1 to ${MAX_SEED}`,
    (value) => Number.isInteger(value) && value >= -1 && value <= MAX_SEED,
  ),
  logitBias: {
    expected: 'a plain object or an array of [token, bias] pairs',
    // A Map has no fields, so it would pass as an object with no biases.
    test: (value) => Array.isArray(value) || (isRecord(value) && !(value instanceof Map)),
  },
  stop: {
    expected: 'a string or an array of strings',
    test: (value) => typeof value === 'string' || Array.isArray(value),
  },
  maxTokens: anIntegerFrom(-1),
  jumpForward: aBoolean,
  closeInTime: aBoolean,
  thinking: aBoolean,
  signal: anAbortSignal,
};

const messageRules: FieldRules<Message> = { role: oneOf('system', 'user', 'assistant'), content: aString };

const someText: FieldRule = {
  expected: 'a non-empty string of whole characters',
  test: (value) => typeof value === 'string' && value !== '' && value.isWellFormed(),
};
const aPair: FieldRule = {
  expected: 'a [token, bias] pair',
  test: (value) => Array.isArray(value) && value.length === 2,
};
const aToken: FieldRule = {
  expected: 'a token id or some text',
  test: (value) => someText.test(value) || anIntegerFrom(0).test(value),
};
const aBias: FieldRule = {
  expected: 'a number, or false to ban',
  test: (value) => value === false || value === -Infinity || Number.isFinite(value),
};

/** Validates a caller's request and copies it, so that later changes to it have no effect. */
export function parseRequest(input: unknown): {
  request: ParsedRequest;
  signal: AbortSignal | undefined;
  validate: Validator | undefined;
} {
  const {
    prompt,
    messages,
    grammar,
    schema,
    regex,
    format,
    as,
    schemaOptions,
    showSchema,
    logitBias = [],
    stop = [],
    maxTokens = -1,
    jumpForward = true,
    closeInTime = true,
    thinking = false,
    signal,
    ...sampler
  } = checkFields<GenerateRequest>('request', input, requestRules);
  const { spec, validate } = parseConstraint({
    grammar,
    schema,
    regex,
    format,
    as,
    schemaOptions,
    showSchema,
  });
  const request: ParsedRequest = {
    messages: parseConversation(prompt, messages),
    constraint: spec,
    showSchema: showSchema ?? true,
    sampler: { ...defaultSamplerSettings, ...sampler },
    logitBias: parseLogitBias(logitBias),
    stop: parseStop(stop),
    maxTokens: maxTokens === -1 ? Infinity : maxTokens,
    jumpForward,
    closeInTime,
    thinking,
  };
  return { request, signal, validate };
}

function parseConversation(prompt: string | undefined, messages: readonly unknown[] | undefined): Message[] {
  if (messages === undefined) {
    if (prompt === undefined) throw invalidRequest('A request needs "prompt" or "messages".');
    return [{ role: 'user', content: prompt }];
  }
  if (prompt !== undefined) throw invalidRequest('Give "prompt" or "messages", not both.');
  const conversation = Array.from(messages, (message, index) => parseMessage(`messages[${index}]`, message));
  if (conversation.at(-1)?.role === 'assistant') {
    throw invalidRequest('"messages" must not end with an assistant message: the model writes the next one.');
  }
  return conversation;
}

function parseMessage(name: string, input: unknown): Message {
  const { role, content } = checkFields<Message>(name, input, messageRules, `${name}.`);
  if (role === undefined) throw invalidRequest(`"${name}.role" is missing.`);
  if (content === undefined) throw invalidRequest(`"${name}.content" is missing.`);
  return { role, content };
}

function parseStop(stop: string | readonly string[]): string[] {
  const strings = typeof stop === 'string' ? [stop] : [...stop];
  strings.forEach((text, index) => checkField(`stop[${index}]`, text, someText));
  return strings;
}

function parseLogitBias(logitBias: LogitBias): ParsedRequest['logitBias'] {
  const pairs: (readonly [number | string, number | false])[] = Array.isArray(logitBias)
    ? [...logitBias]
    : Object.entries(logitBias).map(([key, bias]) => [/^\d+$/.test(key) ? Number(key) : key, bias]);
  return pairs.map((pair, index) => {
    checkField(`logitBias[${index}]`, pair, aPair);
    const [token, bias] = pair;
    checkField(`logitBias[${index}][0]`, token, aToken);
    checkField(`logitBias[${token}]`, bias, aBias);
    return [token, bias === false ? -Infinity : bias];
  });
}
