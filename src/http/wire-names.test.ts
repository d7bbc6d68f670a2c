import { expect, it } from 'vitest';
import { HI, PROMPT, scriptedRoutes, TEMPLATE, WEATHER } from './testing/scripted-routes.ts';

const CHAT = '/v1/chat/completions';
const messages = HI;
const grammar = 'root ::= "abc"';
const tight = { grammar, close_in_time: true };
const lazy = { prompt: PROMPT, grammar, grammar_lazy: true };
const answering = (calls: object, tool_call_id?: string) => [
  ...HI,
  { role: 'assistant', ...calls },
  { role: 'tool', tool_call_id, content: '' },
];

async function errorOf(path: string, body: object, template = TEMPLATE) {
  const response = await scriptedRoutes('abc', template).send(path, body);
  expect(response.status).toBe(400);
  return (await response.json()).error;
}

it.each([
  [{ messages, top_p: 'high' }, 'top_p', 'must be a number from 0 to 1, not "high"'],
  [{ messages, max_completion_tokens: -5, max_tokens: 5 }, 'max_completion_tokens', 'must be an integer'],
  [{ messages, ...tight, max_tokens: 1 }, 'max_tokens', 'of 1'],
  [{ messages, ignore_eos: 1 }, 'ignore_eos', 'must be true or false'],
  [{ messages, t_max_predict_ms: '1' }, 't_max_predict_ms', 'must be an integer'],
  [{ messages, logit_bias: { 5: 'no' } }, 'logit_bias[5]', 'must be a number, or false'],
  [{ messages, logprobs: true, top_logprobs: 1001, n_probs: 0 }, 'top_logprobs', 'must be an integer from 0'],
  [{ messages, n_probs: false }, 'n_probs', 'must be an integer from 0'],
  [{ messages, grammar: 0 }, 'grammar', 'must be a string of GBNF'],
  [{ messages, show_schema: true }, 'show_schema', 'needs a "response_format"'],
  [{ messages, json_schema: {}, schema_options: { as: 'yaml' } }, 'schema_options.as', 'and "json_schema"'],
  [{ messages, grammar, functions: [WEATHER.function] }, 'grammar', 'cannot be used with "functions"'],
  [{ messages, function_call: { name: 'f' } }, 'function_call', 'asks for a call'],
  [{ messages, tools: [WEATHER], tool_choice: 'any' }, 'tool_choice', 'must be one of'],
  [{ messages: answering({ function_call: { name: '' } }) }, 'messages[1].function_call.name', 'must be'],
  [{ messages, stream: 1 }, 'stream', 'must be true or false'],
  // The engine's "format" is this body's "json_schema", but the route's own refusals are not renamed.
  [{ messages, json_schema: {}, format: 'json' }, 'format', 'is not supported'],
])("gives OpenAI's param for %j", async (body, param, words) => {
  expect(await errorOf(CHAT, body)).toMatchObject({
    param,
    message: expect.stringContaining(`"${param}" ${words}`),
  });
});

it.each([
  ['/completion', { prompt: [[97, -1]] }, '"prompt[0][1]" must be a token id'],
  ['/completion', { prompt: [null] }, '"prompt[0]" must be a token id'],
  ['/completion', { ...lazy, grammar_triggers: [{ word: '' }] }, '"grammar_triggers[0].word" must be'],
  ['/completion', { ...lazy, grammar_triggers: [{ type: 0, token: -1 }] }, '"grammar_triggers[0].token"'],
  ['/completion', { ...lazy, grammar_triggers: [{ type: 1 }] }, '"grammar_triggers[0].value" is missing'],
  ['/completion', { prompt: 'a', preserved_tokens: ['a'.repeat(500_001)] }, '"preserved_tokens" is over'],
  ['/tokenize', { content: [99999], with_pieces: true }, '"content" names token 99999'],
  ['/detokenize', { tokens: [1, 'a'] }, '"tokens[1]" must be an integer'],
  ['/api/generate', { prompt: 'a', options: { grammar: 1 } }, '"options.grammar" must be a string'],
  ['/api/generate', { prompt: 'a', ...tight, options: { num_predict: 1 } }, '"options.num_predict" of 1'],
  ['/api/chat', { messages, show_schema: true }, '"show_schema" needs a "format"'],
])('names the field that %s was sent, case %#', async (path, body, words) => {
  const error = await errorOf(path, body);
  expect(error.message ?? error).toContain(words);
});

it('names no option of the library in its advice', async () => {
  expect(await errorOf(CHAT, { messages: [{ role: 'user', content: 'a'.repeat(5000) }] })).toMatchObject({
    param: null,
    message: expect.stringContaining("Shorten it, or raise the server's context size."),
  });
});

it.each([
  [CHAT, { max_tokens: 1 }, '"max_tokens"', '"chat_template_kwargs.enable_thinking"'],
  [CHAT, { max_tokens: 1, reasoning_effort: 'low' }, '"max_tokens"', '"reasoning_effort"'],
  ['/api/chat', { options: { num_predict: 1 } }, '"options.num_predict"', '"think"'],
])('advises %s %j in its own names', async (path, fields, limit, thinking) => {
  const body = { messages, grammar: 'root ::= "a"', close_in_time: true, ...fields };
  const error = await errorOf(path, body, `${TEMPLATE}<think>`);
  expect(error.message ?? error).toContain(
    `Raise ${limit} or the server's context size, or turn ${thinking} off.`,
  );
});

it("leaves the user's own text as it is, even where it spells a setting", async () => {
  expect((await errorOf(CHAT, { messages, max_tokens: 5, top_k: 'maxTokens' })).message).toContain(
    'not "maxTokens"',
  );
  const calls = { tool_calls: [{ id: 'a', function: { name: 'f' } }] };
  expect(await errorOf(CHAT, { messages: answering(calls, 'topK'), top_k: 1 })).toMatchObject({
    param: 'messages[2]',
    message: expect.stringContaining('answers "topK"'),
  });
});

it('renames the fields of an error that ends a stream', async () => {
  const body = { messages, grammar, close_in_time: false, logit_bias: { b: false }, grammar_lazy: true };
  const chunks = await scriptedRoutes().chunks(CHAT, { ...body, grammar_triggers: [{ word: 'a' }] });
  expect(chunks[0].choices).toBeDefined();
  expect(chunks.at(-1).error).toMatchObject({
    param: 'logit_bias',
    message: expect.stringContaining('"logit_bias" bans'),
  });
});
