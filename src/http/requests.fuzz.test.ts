import fc from 'fast-check';
import { expect } from 'vitest';
import { EngineError } from '../request/engine-error.ts';
import type { GenerateRequest } from '../request/request.ts';
import { Grammar, GrammarError } from '../grammar/index.ts';
import { fuzz } from '../grammar/testing/fuzz.ts';
import { mutatedTexts, mutatedValues, ODD_VALUES } from '../grammar/testing/mutations.ts';
import { defaultSamplerSettings } from '../request/sampler-settings.ts';
import { wireNameOf } from './request/wire-names.ts';
import { chunksOf, HI, PROMPT, scriptedRoutes, WEATHER } from './testing/scripted-routes.ts';

const words = (text: string) => text.trim().split(/\s+/);

// One engine takes them all, so a request that leaves it broken fails those that follow.
const { engine, send, lastRequest } = scriptedRoutes('abc');

/** JavaScript's own words, which mean that a check is missing. */
const UNCHECKED = /Cannot (read|convert)|is not (a function|iterable)|\[object |Invalid array length/;

const grammar = 'root ::= [a-c]{2} "!"';
const schema = { type: 'object', properties: { a: { enum: [1, 2] } }, required: ['a'] };
const call = { id: 'c', name: 'weather', arguments: '{"city": "Oslo"}' };
const VALUES = [
  ...words('json yaml auto none required user system assistant tool hermes ( <|im_end|> top_k'),
  ...[grammar, schema, HI, [WEATHER], 7, 300, 1.5, [97, 98], { 97: 5 }, [['a', false]], ['b']],
];

/** Each of `bases`, with more fields or with edits at any depth. */
function requestsLike(bases: object[], fields: string[]): fc.Arbitrary<unknown> {
  const values = fc.constantFrom(...VALUES, ...ODD_VALUES);
  const extras = fc.dictionary(fc.constantFrom(...fields), values, { maxKeys: 2 });
  const base = fc.constantFrom(...bases);
  return fc.oneof(
    fc.tuple(base, extras).map((parts) => Object.assign({}, ...parts)),
    mutatedValues(base, fields, VALUES),
  );
}

const SETTINGS = Object.keys(defaultSamplerSettings);
const ENGINE_FIELDS =
  words(`prompt messages completion grammar schema regex format as schemaOptions showSchema tools toolChoice
  parallelToolCalls toolFormat localAi triggers preservedTokens logitBias stop jumpForward closeInTime thinking
  reasoningBudget nProbs postSamplingProbs trace replay ignoreEos nIndent cachePrompt signal`);

/** Repeatable, and short whatever the edits have done. */
function bounded(request: unknown, limits: object) {
  return typeof request === 'object' && request && !Array.isArray(request)
    ? { ...limits, ...request }
    : request;
}

/** The last request's finished text fits its grammar. */
function expectFit(text: string, isFinished: boolean) {
  const { constraint, triggers, prefill } = lastRequest() ?? {};
  if (!isFinished || constraint?.kind !== 'gbnf' || triggers?.length || prefill) return;
  expect(Grammar.fromGbnf(constraint.source).accepts(text), text).toBe(true);
}

fuzz('engine requests', {
  runs: 300,
  inputs: requestsLike(
    [
      { prompt: 'Hi', grammar, stop: ['z'], logitBias: [[97, 1]], samplers: ['top_k', 'temperature'] },
      { messages: HI, schema, schemaOptions: { whitespace: 'compact' }, nProbs: 2 },
      { completion: [PROMPT, 97], regex: 'b+c', triggers: [{ type: 'word', value: 'b' }], replay: [97] },
      {
        messages: [
          ...HI,
          { role: 'assistant', toolCalls: [call] },
          { role: 'tool', toolCallId: 'c', content: '1' },
        ],
        tools: [WEATHER],
        toolChoice: { type: 'function', function: { name: 'weather' } },
      },
    ],
    [...ENGINE_FIELDS, ...SETTINGS],
  ),
  async check(given) {
    const request = bounded(given, { seed: 1, maxTokens: 80 }) as GenerateRequest;
    const result = await engine.generate(request).catch((error) => {
      if (!(error instanceof EngineError || error instanceof GrammarError)) throw error;
      expect(error['code'] ?? 'grammar').toMatch(
        /^(grammar|invalid_request|limit_too_small|prompt_too_long)$/,
      );
      expect(error.message).not.toMatch(UNCHECKED);
    });
    if (!result) return 'refused';
    expectFit(result.text, result.finishReason === 'stop');
    let streamed = '';
    for await (const event of engine.stream(request)) if (event.type === 'text') streamed += event.text;
    if (request.seed !== -1) expect(streamed).toBe(result.text);
    return 'read';
  },
});

const WIRE_FIELDS =
  words(`prompt messages grammar json_schema response_format regex format schema_options tools functions
  tool_choice function_call parallel_tool_calls tool_format function grammar_lazy grammar_triggers preserved_tokens
  logit_bias stop n n_probs logprobs top_logprobs post_sampling_probs ignore_eos n_indent stream_options
  response_fields return_tokens reasoning_format reasoning_effort chat_template_kwargs think raw system options
  add_generation_prompt content tokens with_pieces guided_json guided_choice structured_outputs reasoning thinking input`);
const history = [
  { role: 'user', content: [{ type: 'text', text: 'Hi' }] },
  { role: 'assistant', tool_calls: [{ id: 'c', type: 'function', function: call }] },
  { role: 'tool', tool_call_id: 'c', content: '1' },
];
const response_format = { type: 'json_schema', json_schema: { name: 'a', schema } };
const chats = [
  { messages: HI, response_format, logprobs: true, top_logprobs: 1 },
  { messages: history, tools: [WEATHER], tool_choice: 'required' },
];
const options = { seed: 1, num_predict: 80, temperature: 0.5, stop: ['z'] };
const lazy = { grammar_lazy: true, grammar_triggers: [{ type: 1, value: 'b' }] };

const BODIES: Record<string, object[]> = {
  '/v1/chat/completions': [...chats, { messages: HI, grammar }],
  '/v1/completions': [{ prompt: PROMPT, grammar, logit_bias: { 97: 1 }, logprobs: 1 }],
  '/completion': [
    { prompt: [PROMPT, 97], grammar, ...lazy },
    { prompt: PROMPT, json_schema: schema, samplers: ['top_k'], response_fields: ['content', 'stop_type'] },
  ],
  '/api/chat': [{ messages: history, tools: [WEATHER], options }],
  '/api/generate': [{ prompt: 'Hi', format: schema, options }],
  '/v1/responses': [
    {
      input: 'Hi',
      instructions: 'a',
      text: { format: { type: 'json_schema', schema } },
      reasoning: { effort: 'low' },
    },
    {
      input: [
        history[0],
        { type: 'function_call', call_id: 'c', ...call },
        { type: 'function_call_output', call_id: 'c', output: '1' },
      ],
      tools: [
        { type: 'function', ...WEATHER.function },
        { type: 'custom', name: 'f', format: { type: 'grammar', syntax: 'regex', definition: 'a' } },
      ],
      tool_choice: { type: 'allowed_tools', mode: 'required', tools: [{ type: 'custom', name: 'f' }] },
    },
  ],
  '/v1/messages': [
    {
      system: 'a',
      messages: [
        history[0],
        { role: 'assistant', content: [{ type: 'tool_use', id: 'c', name: 'weather', input: {} }] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c', content: '1' }] },
      ],
      tools: [{ name: 'weather', input_schema: schema }],
      tool_choice: { type: 'tool', name: 'weather' },
    },
  ],
  '/apply-template': chats,
  '/tokenize': [{ content: ['a', 98], with_pieces: true }],
  '/detokenize': [{ tokens: [97, 98] }],
};

/** Of a whole reply or a chunk, in any of the three APIs. */
function textOf({ choices: [choice] = [], ...reply }): string {
  const { content, text, response } = choice?.message ?? choice?.delta ?? choice ?? reply.message ?? reply;
  return content ?? text ?? response ?? '';
}

fuzz('route requests', {
  runs: 400,
  inputs: fc.oneof(
    ...Object.entries(BODIES).map(([path, bases]) => {
      const limits = { stream: false, seed: 1, max_tokens: 80, options };
      const bodies = requestsLike(bases, [...WIRE_FIELDS, ...SETTINGS.map(wireNameOf)]);
      const texts = bodies.map((body) => JSON.stringify(bounded(body, limits)));
      return fc.record({
        path: fc.constant(path),
        body: fc.oneof(
          { weight: 7, arbitrary: texts },
          mutatedTexts(texts, [...'{}[]:,-9', 'e999', '\\ud800']),
        ),
      });
    }),
  ),
  async check({ path, body }) {
    const response = await send(path, body);
    const chunks = await chunksOf(response);
    if (!response.ok) {
      const [{ error }] = chunks;
      expect([response.status, error.message ?? error]).toEqual([400, expect.not.stringMatching(UNCHECKED)]);
      return 'refused';
    }
    expect(chunks.filter(({ error }) => error)).toEqual([]);
    const request = JSON.parse(body.replace(/^\ufeff/, '') || '{}');
    if (request.stream !== false || !/complet|api/.test(path) || request.response_fields) return 'read';

    const [reply] = chunks;
    if (Array.isArray(reply) || reply.choices?.length > 1) return 'read';
    expectFit(textOf(reply), reply.choices?.[0].finish_reason === 'stop' || reply.stop_type === 'eos');
    const streamed = await chunksOf(await send(path, { ...request, stream: true }));
    const pieces = streamed.filter((chunk) => chunk !== '[DONE]');
    expect(pieces.filter(({ error }) => error)).toEqual([]);
    if (lastRequest()?.sampler.seed !== -1) expect(pieces.map(textOf).join('')).toBe(textOf(reply));
    return 'read';
  },
});
