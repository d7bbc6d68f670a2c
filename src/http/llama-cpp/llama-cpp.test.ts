import { expect, it } from 'vitest';
import { idOf, spell } from '../../generate/prompt/testing/tiny-tokenizer.ts';
import { HI, PROMPT, scriptedRoutes, TEMPLATE } from '../testing/scripted-routes.ts';

const complete = (reply, fields: object) =>
  scriptedRoutes(reply).json('/completion', { prompt: PROMPT, ...fields });

it.each([
  [
    {},
    { content: 'abc', stop: true, stop_type: 'eos', tokens_predicted: 4, tokens_evaluated: 3, tokens: [] },
  ],
  [{ stop: ['bc', ''] }, { content: 'a', stop_type: 'word', stopping_word: 'bc' }],
  [
    { n_predict: 1, max_tokens: 2 },
    { content: 'a', stop_type: 'limit' },
  ],
  [{ n_predict: 0 }, { content: '', stop_type: 'limit' }],
  [
    { stop: 'b', grammar: 'root ::= "abc"' },
    { content: 'a', stop_type: 'limit' },
  ],
  [{ grammar: null, json_schema: { const: true } }, { content: 'true' }],
  [{ prompt: [72, '<|im_start|>'], return_tokens: true, n_predict: 2 }, { tokens: [97, 98] }],
  [
    { n_probs: 1, n_predict: 1 },
    { completion_probabilities: [{ id: 97, token: 'a', top_logprobs: [{ id: 97 }] }] },
  ],
  [
    { n_probs: 3, n_predict: 1, post_sampling_probs: true },
    { completion_probabilities: [{ prob: 1, top_probs: [{ prob: 1 }] }] },
  ],
])('completes under %j', async (fields, expected) => {
  expect(await complete('abc', fields)).toMatchObject(expected);
});

it('streams', async () => {
  expect(await scriptedRoutes('aé').chunks('/completion', { prompt: PROMPT })).toMatchObject([
    { content: 'a', stop: false },
    { content: 'é', stop: false },
    { content: '', stop: true, stop_type: 'eos', timings: { predicted_n: 4 } },
  ]);
});

it('gives only the fields asked for', async () => {
  const reply = await complete('a', { seed: 5, response_fields: ['content', 'generation_settings/seed'] });
  expect(reply).toEqual({ content: 'a', 'generation_settings/seed': 5, overruled: [] });
});

it('passes the sampler on, with its values brought into range as llama.cpp does', async () => {
  const { json, lastRequest } = scriptedRoutes();
  const { warnings } = await json('/completion', {
    ...{
      prompt: PROMPT,
      top_p: 2,
      temperature: -1,
      dry_base: 0,
      seed: 4294967295,
      samplers: 'kfyt',
      n_predict: -2,
    },
    ...{
      dry_penalty_last_n: -1,
      top_n_sigma: 2,
      mirostat_tau: 3,
      t_max_predict_ms: 900,
      n_indent: 2,
      cache_prompt: false,
    },
    ...{ tfz: 1, n_keep: 0, id_slot: -1, image_data: [], lora: [], logit_bias: [['x', false]] },
  });
  expect(lastRequest()).toMatchObject({
    sampler: {
      topP: 1,
      temperature: 0,
      dryBase: 1.75,
      seed: -1,
      dryPenaltyLastN: -1,
      topNSigma: 2,
      mirostatTau: 3,
      samplers: ['top_k', 'typ_p', 'temperature'],
    },
    ...{
      maxTokens: Infinity,
      maxPredictMs: 900,
      nIndent: 2,
      cachePrompt: false,
      logitBias: [['x', -Infinity]],
    },
  });
  expect(warnings).toEqual(['"f" in "samplers" was ignored: there is no such sampler.']);
});

it.each([
  [{ type: 0, value: '[', token: 91 }, 'a[1]'],
  [{ type: 1, value: '[' }, 'a[1]'],
  [{ type: 2, value: 'a(\\[)' }, 'a[1]'],
  [{ type: 3, value: '[\\s\\S]*?(\\[)[\\s\\S]*' }, 'a[1]'],
  [{ word: '[', at_start: false }, 'a[1]'],
  [{ word: '[', at_start: true }, 'a[xyz'],
])('starts a lazy grammar at %j', async (trigger, content) => {
  const reply = await complete('a[xyz', {
    grammar: 'root ::= "[1]"',
    grammar_lazy: true,
    grammar_triggers: [trigger],
  });
  expect([reply.content, reply.warnings]).toEqual([content, undefined]);
});

it.each([[['<|tool|>']], [[]]])('fires on a control token, with %j preserved', async (preserved_tokens) => {
  const lazy = {
    grammar: 'root ::= "<|tool|>1"',
    grammar_lazy: true,
    grammar_triggers: [{ type: 1, value: '<|tool|>' }],
  };
  expect((await complete([97, idOf('<|tool|>'), 98], { ...lazy, preserved_tokens })).content).toBe(
    'a<|tool|>1',
  );
});

it('reports triggers and preserved tokens that have no effect', async () => {
  const { warnings } = await complete('a', {
    grammar_triggers: [{ type: 1, value: 'a' }],
    preserved_tokens: ['ab'],
  });
  expect(warnings).toEqual([
    expect.stringContaining('not one token'),
    expect.stringContaining('"grammar_lazy"'),
  ]);
});

it('tokenizes and detokenizes', async () => {
  const { json } = scriptedRoutes();
  const content = 'é<|tool|>';
  const { tokens } = await json('/tokenize', { content });
  expect(tokens).toEqual([195, 169, idOf('<|tool|>')]);
  expect(await json('/detokenize', { tokens })).toEqual({ content });
  expect(await json('/tokenize', { content, parse_special: false })).toEqual({ tokens: spell(content) });
  expect((await json('/tokenize', { content, with_pieces: true })).tokens.map(({ piece }) => piece)).toEqual([
    [195],
    [169],
    '<|tool|>',
  ]);
});

it.each([
  [
    { messages: [{ role: 'developer', content: 'S' }, ...HI] },
    'system:S<|im_end|>user:Hi<|im_end|><|im_start|>',
  ],
  [{ messages: [...HI, { role: 'assistant', content: 'A' }] }, 'user:Hi<|im_end|><|im_start|>A'],
  [
    { messages: [...HI, { role: 'assistant', content: 'A' }], add_generation_prompt: false },
    'user:Hi<|im_end|>assistant:A<|im_end|>',
  ],
])('applies the template to %j', async (body, prompt) => {
  const { json, runner } = scriptedRoutes();
  expect(await json('/apply-template', body)).toEqual({ prompt });
  expect(runner.batches).toEqual([]);
});

it('describes the model', async () => {
  expect(await scriptedRoutes().json('/props')).toMatchObject({
    default_generation_settings: { n_ctx: 4096, params: { top_k: 40, dry_base: 1.75, n_predict: -1 } },
    chat_template: TEMPLATE,
    eos_token: '</s>',
  });
});

it('reports the triggers that a completion ran with', async () => {
  const grammar_triggers = [
    { type: 1, value: 'b' },
    { word: 'b', at_start: true },
  ];
  const request = { prompt: PROMPT, grammar: 'root ::= "bc"', grammar_lazy: true, grammar_triggers };
  expect(await scriptedRoutes().json('/completion', request)).toMatchObject({
    generation_settings: { grammar_triggers },
  });
});

it("shows a model's template for tools", async () => {
  const template = `${TEMPLATE}{# tools #}`;
  const { json } = scriptedRoutes('', [
    { name: 'default', template: TEMPLATE },
    { name: 'tool_use', template },
  ]);
  expect(await json('/props')).toMatchObject({ chat_template: TEMPLATE, chat_template_tool_use: template });
});
