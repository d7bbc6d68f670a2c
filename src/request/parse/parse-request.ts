import {
  aBoolean,
  aNumber,
  aString,
  aToken,
  anAbortSignal,
  anArray,
  anIntegerFrom,
  checkFields,
  checkItems,
  invalidRequest,
  someText,
  type FieldRules,
} from '../check-fields.ts';
import { constraintRules, parseConstraint } from './parse-constraint.ts';
import { parseMessages } from './parse-messages.ts';
import { splitPrefill } from './parse-prefill.ts';
import { parseLogitBias, parseSampler, samplerRules } from './parse-sampler.ts';
import type { Validator } from './parse-schema.ts';
import { parseTools, toolRules } from './parse-tools.ts';
import { parseTriggers, triggerRules } from './parse-triggers.ts';
import type { GenerateRequest, ParsedRequest } from '../request.ts';
import { checkRequestSize } from './request-size.ts';

const INPUTS = ['prompt', 'messages', 'completion'] as const;

/** Each token of the reply carries this many others, so the limit is one on the reply's size. */
const MAX_ALTERNATIVES = 1000;

export const anAlternativeCount = aNumber(
  `an integer from 0 to ${MAX_ALTERNATIVES}`,
  (value) => Number.isInteger(value) && value >= 0 && value <= MAX_ALTERNATIVES,
);

const requestRules: FieldRules<GenerateRequest> = {
  prompt: aString,
  messages: { expected: 'an array of messages', test: (value) => Array.isArray(value) && value.length > 0 },
  completion: {
    expected: 'a string, or an array of token ids and strings',
    test: (value) => typeof value === 'string' || (Array.isArray(value) && value.length > 0),
  },
  ...constraintRules,
  ...toolRules,
  ...triggerRules,
  ...samplerRules,
  stop: {
    expected: 'a string or an array of strings',
    test: (value) => typeof value === 'string' || Array.isArray(value),
  },
  maxTokens: anIntegerFrom(-1),
  jumpForward: aBoolean,
  closeInTime: aBoolean,
  thinking: aBoolean,
  reasoningBudget: anIntegerFrom(-1),
  nProbs: anAlternativeCount,
  postSamplingProbs: aBoolean,
  trace: aBoolean,
  replay: anArray,
  ignoreEos: aBoolean,
  maxPredictMs: anIntegerFrom(-1),
  nIndent: anIntegerFrom(0),
  cachePrompt: aBoolean,
  signal: anAbortSignal,
};

/** Validates a caller's request and copies it, so that later changes to it have no effect. */
export function parseRequest(input: unknown): {
  request: ParsedRequest;
  signal: AbortSignal | undefined;
  validate: Validator | undefined;
} {
  const fields = checkFields<GenerateRequest>('request', input, requestRules);
  const tools = parseTools(fields);
  const { spec: constraint, validate } = parseConstraint(fields);
  const request: ParsedRequest = {
    ...parseInput(fields),
    constraint,
    tools,
    ...parseTriggers(fields, { constraint, tools }),
    showSchema: fields.showSchema ?? true,
    sampler: parseSampler(fields),
    logitBias: parseLogitBias(fields.logitBias ?? []),
    stop: checkItems('stop', typeof fields.stop === 'string' ? [fields.stop] : (fields.stop ?? []), someText),
    maxTokens: limitOf(fields.maxTokens),
    jumpForward: fields.jumpForward ?? true,
    closeInTime: fields.closeInTime ?? true,
    thinking: fields.thinking ?? false,
    reasoningBudget: limitOf(fields.reasoningBudget),
    nProbs: fields.nProbs,
    postSamplingProbs: fields.postSamplingProbs ?? false,
    trace: fields.trace ?? false,
    replay: checkItems('replay', fields.replay ?? [], anIntegerFrom(0)),
    ignoreEos: fields.ignoreEos ?? false,
    // As in llama.cpp, 0 is no limit.
    maxPredictMs: limitOf(fields.maxPredictMs || -1),
    nIndent: fields.nIndent ?? 0,
    cachePrompt: fields.cachePrompt ?? true,
  };
  checkRequestSize(request);
  return { request, signal: fields.signal, validate };
}

function parseInput(fields: GenerateRequest): Pick<ParsedRequest, 'messages' | 'prefill' | 'completion'> {
  const [first, second] = INPUTS.filter((name) => fields[name] !== undefined);
  if (!first) throw invalidRequest('A request needs "prompt" or "messages", or else "completion".');
  if (second) throw invalidRequest(`Give "${first}" or "${second}", not both.`);
  const { prompt, messages = [{ role: 'user', content: prompt }], completion } = fields;
  if (completion === undefined) return { ...splitPrefill(parseMessages(messages), fields), completion };
  const parts = typeof completion === 'string' ? [completion] : checkItems('completion', completion, aToken);
  return { messages: [], prefill: '', completion: parts };
}

function limitOf(limit = -1): number {
  return limit === -1 ? Infinity : limit;
}
