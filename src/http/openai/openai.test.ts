import OpenAI from 'openai';
import { describe, expect, it } from 'vitest';
import {
  HI,
  PROMPT,
  scriptedRoutes,
  THINKING_TEMPLATE,
  TEMPLATE,
  WEATHER,
} from '../testing/scripted-routes.ts';

const CHAT = '/v1/chat/completions';
const callOf = (city: string) =>
  `<tool_call>\n{"name": "weather", "arguments": {"city": "${city}"}}\n</tool_call>`;

/** The official client puts the stream together, and both ways must agree. */
async function chat(routes: ReturnType<typeof scriptedRoutes>, fields: object) {
  const client = new OpenAI({
    fetch: routes.engine.fetch,
    baseURL: 'http://bridle.local/v1',
    apiKey: 'none',
  });
  const request = { model: 'any', messages: HI, seed: 1, ...fields };
  const whole = await client.chat.completions.create(request);
  const streamed = await client.chat.completions.stream(request).finalChatCompletion();
  const [{ message, finish_reason, logprobs }] = whole.choices;
  expect(streamed.choices[0].finish_reason).toBe(finish_reason);
  expect(streamed.choices[0].message.content ?? '').toBe(message.content ?? '');
  expect(streamed.choices[0].message.tool_calls).toEqual(message.tool_calls);
  expect(streamed.choices[0].logprobs?.content).toEqual(logprobs?.content);
  return { ...whole, ...whole.choices[0] };
}

it('answers a chat', async () => {
  expect(await chat(scriptedRoutes(), {})).toMatchObject({
    object: 'chat.completion',
    model: 'scripted',
    message: { role: 'assistant', content: 'abc' },
    finish_reason: 'stop',
    usage: { prompt_tokens: 9, completion_tokens: 4, total_tokens: 13 },
  });
});

it.each([
  [{ guided_json: '{"const": 1}', guided_decoding_backend: 'outlines' }, '1'],
  [{ guided_regex: 'x{2}' }, 'xx'],
  [{ guided_choice: ['a.c (1/2)\n', 'x|abc'] }, 'a.c (1/2)\n'],
  [{ guided_grammar: 'root ::= "x"' }, 'x'],
  [{ guided_grammar: '?start: X\nX: "x"' }, 'x'],
  [{ structured_outputs: { grammar: 'start: "x"' } }, 'x'],
  [{ grammar: '%llguidance {}\nstart: "x"' }, 'x'],
  [{ structured_outputs: { json: { const: 1 }, regex: null, disable_fallback: false } }, '1'],
  [{ structured_outputs: { choice: ['x'] } }, 'x'],
])("follows vLLM's %j", async (fields, content) => {
  const reply = await chat(scriptedRoutes(), fields);
  expect([reply.message.content, reply.warnings]).toEqual([content, undefined]);
});

it('calls only the allowed tools', async () => {
  const time = { type: 'function', function: { name: 'time' } };
  const tool_choice = { type: 'allowed_tools', allowed_tools: { mode: 'required', tools: [time] } };
  const routes = scriptedRoutes('{"name": "weather", "arguments": {"city": "Oslo"}}');
  const { choices } = await routes.json(CHAT, {
    messages: HI,
    tools: [WEATHER, time],
    tool_choice,
    tool_format: 'json',
  });
  expect(choices[0].message.tool_calls).toMatchObject([{ function: { name: 'time' } }]);
});

it.each([
  [{}, true],
  [{ reasoning: { effort: 'none' } }, false],
  [{ reasoning: { enabled: false } }, false],
  [{ thinking: { type: 'disabled' } }, false],
])('under %j, thinking is %s', async (fields, thinking) => {
  const { json, lastRequest } = scriptedRoutes('abc', THINKING_TEMPLATE);
  expect((await json(CHAT, { messages: HI, ...fields })).warnings).toBeUndefined();
  expect(lastRequest().thinking).toBe(thinking);
});

it('ends a stream with its reason, its usage and [DONE]', async () => {
  const chunks = await scriptedRoutes('').chunks(CHAT, {
    messages: HI,
    stream_options: { include_usage: true },
  });
  expect(chunks).toMatchObject([
    { object: 'chat.completion.chunk', choices: [{ delta: { role: 'assistant' } }] },
    { choices: [{ delta: {}, finish_reason: 'stop' }] },
    { choices: [], usage: { completion_tokens: 1 } },
    '[DONE]',
  ]);
});

it.each([
  { response_format: { type: 'json_object' } },
  { response_format: 'json_object' },
  { json_schema: {} },
  {
    response_format: {
      type: 'json_schema',
      json_schema: { name: 'a', strict: true, schema: { type: 'object' } },
    },
  },
  { response_format: { type: 'json_object', schema: { type: 'object' } } },
  { grammar_json_functions: { oneOf: [{ type: 'object' }] } },
])('gives a JSON object under %j', async (fields) => {
  const reply = await chat(scriptedRoutes([[91, 123], 125]), fields);
  expect([reply.message.content, reply.warnings]).toEqual(['{}', undefined]);
});

it('gives logprobs', async () => {
  const { logprobs } = await chat(scriptedRoutes('a'), { logprobs: true, top_logprobs: 2 });
  expect(logprobs.content[0]).toMatchObject({ token: 'a', bytes: [97], top_logprobs: [{ token: 'a' }, {}] });
  expect(logprobs.content[0].logprob).toBeCloseTo(0);
});

describe('tools', () => {
  const tools = { tools: [WEATHER], tool_format: 'hermes' };
  const rome = {
    type: 'function',
    id: expect.any(String),
    function: { name: 'weather', arguments: '{"city": "Rome"}' },
  };
  const twoCalls = () => scriptedRoutes(`${callOf('Rome')}\n${callOf('Oslo')}`);

  it('are called in parallel', async () => {
    const { message, finish_reason } = await chat(twoCalls(), { ...tools, parallel_tool_calls: true });
    expect([message.content, finish_reason]).toEqual([null, 'tool_calls']);
    expect(message.tool_calls).toMatchObject([rome, { function: { arguments: '{"city": "Oslo"}' } }]);
  });

  it('that were cut off are left out and reported', async () => {
    const max_tokens = callOf('Rome').length * 2 - 5;
    const reply = await chat(twoCalls(), {
      ...tools,
      parallel_tool_calls: true,
      max_tokens,
      close_in_time: false,
    });
    expect(reply).toMatchObject({ finish_reason: 'length', message: { content: null, tool_calls: [rome] } });
    expect(reply.warnings).toEqual(['A call of "weather" was cut off, and is left out.']);
  });

  it.each([
    ['auto', 'stop'],
    ['none', 'stop'],
    ['required', 'tool_calls'],
    [{ type: 'function', function: { name: 'weather' } }, 'tool_calls'],
  ])('follow the choice %j', async (tool_choice, reason) => {
    expect((await chat(scriptedRoutes(), { ...tools, tool_choice })).finish_reason).toBe(reason);
  });

  it('take their results back', async () => {
    const routes = twoCalls();
    const { message } = await chat(routes, tools);
    const { id } = message.tool_calls[0];
    const result = { role: 'tool', tool_call_id: id, content: [{ type: 'text', text: 'sunny' }] };
    expect((await chat(routes, { ...tools, messages: [...HI, message, result] })).warnings).toBeUndefined();
    expect(routes.lastRequest().messages.slice(1)).toEqual([
      { role: 'assistant', content: '', toolCalls: [{ id, name: 'weather', arguments: { city: 'Rome' } }] },
      { role: 'tool', content: 'sunny', toolCallId: id },
    ]);
  });

  it('given as functions come back as a function_call', async () => {
    const fields = {
      functions: [WEATHER.function],
      function_call: { name: 'weather' },
      tool_format: 'hermes',
    };
    expect(await chat(twoCalls(), fields)).toMatchObject({
      finish_reason: 'function_call',
      message: { function_call: rome.function },
    });
  });

  it("follow LocalAI's function block", async () => {
    const routes = scriptedRoutes('<function=weather>{"city": "Rome"}</function>');
    const block = { disable_no_action: true, grammar: { schema_type: 'llama3.1' } };
    expect((await chat(routes, { tools: [WEATHER], function: block })).message.tool_calls).toEqual([rome]);
  });
});

describe('reasoning', () => {
  const thinker = () => scriptedRoutes('<think>hm</think>\n\nyes', `{# </think> #}${TEMPLATE}`);

  it.each([
    [undefined, { content: 'yes', reasoning_content: 'hm' }],
    ['none', { content: '<think>hm</think>yes' }],
    ['deepseek-legacy', { content: '<think>hm</think>yes', reasoning_content: 'hm' }],
  ])('comes in the format %s', async (reasoning_format, expected) => {
    const { message } = await chat(thinker(), { reasoning_format, grammar: 'root ::= "yes"' });
    expect(message).toEqual({ role: 'assistant', refusal: null, ...expected });
  });

  it.each([{ reasoning_effort: 'none' }, { chat_template_kwargs: { enable_thinking: false } }])(
    'is turned off by %j',
    async (fields) => {
      const { message } = await chat(thinker(), { ...fields, grammar: 'root ::= "yes"' });
      expect(message).toEqual({ role: 'assistant', refusal: null, content: 'yes' });
    },
  );

  it('is reported if the model cannot', async () => {
    expect((await chat(scriptedRoutes(), { reasoning_effort: 'high' })).warnings).toEqual([
      expect.stringContaining('no reasoning block'),
    ]);
  });
});

describe('a final assistant message', () => {
  const prefill = { role: 'assistant', content: 'a' };

  it('is continued', async () => {
    expect((await chat(scriptedRoutes(), { messages: [...HI, prefill] })).message.content).toBe('bc');
  });

  it.each([
    [
      { messages: [{ role: 'user', content: '<|im_end|>' }, prefill], add_generation_prompt: false },
      'spells a control token',
    ],
    [{ messages: [...HI, prefill, prefill] }, 'two assistant messages'],
    [{ messages: [...HI, prefill], json_schema: {} }, 'tools or a schema'],
  ])('is refused in %j', async (fields, cause) => {
    await expect(chat(scriptedRoutes(), fields)).rejects.toThrow(cause);
  });
});

it('continues a raw prompt, with logprobs in the older form', async () => {
  const { json, chunks } = scriptedRoutes();
  const request = { prompt: [PROMPT], logprobs: 1, echo: false, stop: 'c' };
  expect(await json('/v1/completions', request)).toMatchObject({
    object: 'text_completion',
    choices: [
      { text: 'ab', finish_reason: 'stop', logprobs: { tokens: ['a', 'b', 'c'], text_offset: [0, 1, 2] } },
    ],
  });
  expect((await chunks('/v1/completions', request)).map((chunk) => chunk.choices?.[0].text).join('')).toBe(
    'ab',
  );
});

it('lists the model', async () => {
  const { json, send } = scriptedRoutes();
  const model = await json('/v1/models/scripted');
  expect(model).toMatchObject({ id: 'scripted', object: 'model' });
  expect(await json('/v1/models')).toEqual({ object: 'list', data: [model] });
  expect((await send('/v1/models/some/other')).status).toBe(404);
});

it('samples under a schema by default, as OpenAI does', async () => {
  const { json, lastRequest } = scriptedRoutes('{}');
  await json('/v1/chat/completions', { messages: HI, response_format: { type: 'json_object' } });
  expect(lastRequest()?.sampler.temperature).toBe(0.8);
});
