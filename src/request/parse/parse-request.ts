import * as v from 'valibot';
import type { Trigger } from '../../grammar/matcher/triggers/trigger.ts';
import type { Message } from '../message.ts';
import type { ConstraintSpec, GenerateRequest, ToolRequest } from '../request.ts';
import type { SamplerSettings } from '../sampler-settings.ts';
import {
  aBoolean,
  anAbortSignal,
  anInteger,
  aString,
  aToken,
  closedObject,
  listOf,
  nonEmptyListOf,
  oneOf,
  someText,
  validate,
  type OutputOf,
  type SchemasOf,
} from '../validate.ts';
import { field, invalidRequest, words } from '../wording.ts';
import { constraintFields, parseConstraint } from './parse-constraint.ts';
import { aMessage, parseMessages } from './parse-messages.ts';
import { aLogitBias, parseSampler, samplerFields } from './parse-sampler.ts';
import type { Validator } from './parse-schema.ts';
import { parseTools, toolFields } from './parse-tools.ts';
import { aTrigger, checkTriggerable } from './parse-triggers.ts';
import { giveSource } from './quote-source.ts';
import { checkRequestSize } from './request-size.ts';

const INPUTS = ['prompt', 'messages', 'completion'] as const;

/** Each token of the reply carries this many others, so the limit is one on the reply's size. */
const MAX_ALTERNATIVES = 1000;

/** Each of `none` means that there is no limit. */
function aLimit(...none: number[]): v.OptionalSchema<v.GenericSchema<number>, -1> {
  const toLimit = (given: number): number => (none.includes(given) ? Infinity : given);
  return v.optional(v.pipe(anInteger(-1), v.transform(toLimit)), -1);
}

/** A string stands for a list of one. */
function textOr<Item>(
  text: v.GenericSchema<string>,
  list: v.GenericSchema<Item[]>,
): v.GenericSchema<string | Item[], (string | Item)[]> {
  const single = v.pipe(
    text,
    v.transform((given) => [given]),
  );
  return v.lazy((given) => (typeof given === 'string' ? single : list));
}

/** The fields that mean the same whatever the others are. */
const plainFields = {
  preservedTokens: v.optional(listOf(someText), []),
  logitBias: v.optional(aLogitBias, []),
  stop: v.optional(textOr(someText, v.array(someText, 'a string or an array of strings')), []),
  maxTokens: aLimit(-1),
  jumpForward: v.optional(aBoolean, true),
  copyAhead: v.optional(aBoolean, true),
  closeInTime: v.optional(aBoolean, true),
  whenOverruled: v.optional(oneOf('auto', 'fail', 'report'), 'auto'),
  thinking: v.optional(aBoolean, false),
  reasoningBudget: aLimit(-1),
  nProbs: v.optional(anInteger(0, MAX_ALTERNATIVES)),
  postSamplingProbs: v.optional(aBoolean, false),
  trace: v.optional(aBoolean, false),
  replay: v.optional(listOf(anInteger(0)), []),
  ignoreEos: v.optional(aBoolean, false),
  // As in llama.cpp, 0 is no limit too.
  maxPredictMs: aLimit(-1, 0),
  nIndent: v.optional(anInteger(0), 0),
  cachePrompt: v.optional(aBoolean, true),
};

// `GenerateRequest` is written out, so that users get its comments and their compilers need no valibot.
// `satisfies` holds the two together. Messages, which may leave out more than their type does, are held in their file.
const aRequest = closedObject({
  prompt: v.optional(aString),
  messages: v.optional(nonEmptyListOf(aMessage, 'an array of messages')),
  completion: v.optional(
    textOr(aString, nonEmptyListOf(aToken, 'a string, or an array of token ids and strings')),
  ),
  source: v.optional(aString),
  triggers: v.optional(nonEmptyListOf(aTrigger, 'an array of at least one trigger')),
  signal: v.optional(anAbortSignal),
  ...constraintFields,
  ...toolFields,
  ...samplerFields,
  ...plainFields,
} satisfies SchemasOf<Omit<GenerateRequest, 'messages'> & { messages?: object[] }>);

/** A valid request with its defaults filled in. It is plain data, so it can be posted to a worker. */
export interface ParsedRequest extends OutputOf<typeof plainFields> {
  /** Empty if there is a `completion`. */
  messages: Message[];
  /** The start of the reply, from a final assistant message. It is no part of `messages`. */
  prefill: string;
  completion: (string | number)[] | undefined;
  constraint: ConstraintSpec | undefined;
  tools: ToolRequest;
  triggers: Trigger[];
  showSchema: boolean;
  sampler: SamplerSettings;
}

/** Validates a caller's request and copies it, so that later changes to it have no effect. */
export function parseRequest(input: unknown): {
  request: ParsedRequest;
  signal: AbortSignal | undefined;
  validate: Validator | undefined;
} {
  const fields = validate(aRequest, input);
  const { prompt, messages, completion, triggers = [], showSchema = true, signal } = fields;
  const tools = parseTools(fields);
  const { spec: constraint, validate: validateOutput } = parseConstraint(fields);
  if (triggers.length > 0) checkTriggerable(constraint, tools);

  const [first, second] = INPUTS.filter((name) => name in fields);
  if (!first) throw invalidRequest('A request needs "prompt" or "messages", or else "completion".');
  if (second) throw invalidRequest(words`Give ${field(first)} or ${field(second)}, not both.`);
  const conversation = prompt === undefined ? (messages ?? []) : [{ role: 'user' as const, content: prompt }];

  const mayCall = tools.tools.length > 0 && tools.choice !== 'none';
  const plain = Object.entries(fields).filter(([name]) => name in plainFields);
  const request: ParsedRequest = {
    ...(Object.fromEntries(plain) as OutputOf<typeof plainFields>),
    ...parseMessages(conversation, tools.tools.length > 0 || constraint?.kind === 'schema'),
    completion,
    constraint,
    tools,
    triggers,
    showSchema,
    sampler: parseSampler(fields, constraint?.kind === 'schema' || mayCall),
  };
  checkRequestSize(request);
  giveSource(request, fields.source);
  return { request, signal, validate: validateOutput };
}
