import OpenAI from 'openai';
import { describe, expect, it } from 'vitest';
import { scriptedRoutes, THINKING_TEMPLATE, WEATHER } from '../testing/scripted-routes.ts';
import { ResponseStore } from './store.ts';

const weather = { type: 'function', ...WEATHER.function };
const CALL = '{"name": "weather", "arguments": {"city": "Rome"}}';

function clientOn(reply?: string, template?: string) {
  const routes = scriptedRoutes(reply, template);
  const { responses } = new OpenAI({
    fetch: routes.engine.fetch,
    baseURL: 'http://bridle.local/v1',
    apiKey: 'none',
  });
  /** The client builds a stream's output from its events, and throws if they are out of order. */
  async function create(fields: object) {
    const request = { model: 'any', input: 'Hi', temperature: 0, ...fields };
    const stream = responses.stream(request);
    const events = [];
    for await (const event of stream) events.push(event);
    expect(events.map(({ sequence_number }) => sequence_number)).toEqual([...events.keys()]);
    const whole = await responses.create(request);
    const withoutIds = whole.output.map(
      ({ id, call_id, ...rest }) => (expect(id ?? call_id).toBeTruthy(), rest),
    );
    expect(events.at(-1)).toMatchObject({
      type: `response.${whole.status}`,
      response: { output: withoutIds },
    });
    const deltas = events.filter(({ type }) => type === 'response.output_text.delta');
    expect(deltas.map(({ delta }) => delta).join('')).toBe(whole.output_text);
    return whole;
  }
  return { ...routes, responses, create };
}

it('answers with reasoning and text', async () => {
  const response = await clientOn('<think>hm</think>\n\nabc', THINKING_TEMPLATE).create({
    instructions: 'Be brief',
  });
  expect(response).toMatchObject({
    status: 'completed',
    instructions: 'Be brief',
    output: [{ type: 'reasoning', summary: [{ text: 'hm' }] }, { type: 'message' }],
    output_text: 'abc',
    overruled: [],
  });
  expect(response.usage.output_tokens_details.reasoning_tokens).toBeGreaterThan(0);
  expect(response.warnings).toBeUndefined();
});

it('follows `text.format`, and says when it was cut short', async () => {
  const { create } = clientOn('"abcdef"');
  const text = { format: { type: 'json_schema', name: 'a', strict: true, schema: { type: 'string' } } };
  expect(await create({ text, max_output_tokens: 4 })).toMatchObject({
    status: 'incomplete',
    incomplete_details: { reason: 'max_output_tokens' },
    output_text: expect.stringMatching(/^"ab?"$/),
  });
});

it.each([
  ['items', ({ output }, result) => ({ input: [{ role: 'user', content: 'Hi' }, ...output, result] })],
  [
    'references',
    ({ output }, result) => ({
      input: [{ role: 'user', content: 'Hi' }, { type: 'item_reference', id: output[0].id }, result],
    }),
  ],
  ['its id', ({ id }, result) => ({ previous_response_id: id, input: [result] })],
])('calls a function, and goes on from the response by %s', async (_, historyOf) => {
  const { create, lastRequest } = clientOn(CALL);
  const first = await create({ instructions: 'Once', tools: [weather], tool_format: 'json' });
  const [{ call_id }] = first.output;
  expect(first.output).toMatchObject([
    { type: 'function_call', name: 'weather', arguments: '{"city": "Rome"}' },
  ]);
  const second = await create(historyOf(first, { type: 'function_call_output', call_id, output: 'sunny' }));
  expect(second.warnings).toBeUndefined();
  expect(lastRequest().messages).toMatchObject([
    { role: 'user', content: 'Hi' },
    { role: 'assistant', toolCalls: [{ id: call_id, name: 'weather', arguments: { city: 'Rome' } }] },
    { role: 'tool', toolCallId: call_id, content: 'sunny' },
  ]);
});

describe('a custom tool', () => {
  function callWith(input: string, format?: object, fields = {}) {
    const { create } = clientOn(`{"name": "run", "arguments": {"input": ${JSON.stringify(input)}}}`);
    return create({
      tools: [weather, { type: 'custom', name: 'run', format }],
      tool_format: 'json',
      ...fields,
    });
  }
  const grammar = (syntax: string, definition: string) => ({ type: 'grammar', syntax, definition });

  it.each([
    ['ls', undefined, 'ls'],
    ['"zq"\n', grammar('regex', '"[a-z]+"\\n'), '"zq"\n'],
    ['((z))', grammar('lark', 'start: "(" start ")" | /[a-z]/'), '((z))'],
    ['ls', grammar('regex', '"\\\\x\\n'), '"\\x\n'],
    ['ls', grammar('lark', 'start: "x" "y"'), 'xy'],
  ])('for which the model writes %j under %j gets %j', async (written, format, input) => {
    expect((await callWith(written, format)).output).toMatchObject([
      { type: 'custom_tool_call', name: 'run', input },
    ]);
  });

  it('is left out if its input is cut off', async () => {
    expect(await callWith('ls', grammar('regex', 'x{200}'), { max_output_tokens: 100 })).toMatchObject({
      status: 'incomplete',
      output: [{ type: 'message' }],
      output_text: '',
      warnings: [expect.stringContaining('cut off')],
    });
  });
});

it.each([
  [{ tools: [{ type: 'web_search' }] }, 'tools[0].type'],
  [{ tools: [{ type: 'function', name: 'f', paramters: {} }] }, 'tools[0].paramters'],
  [
    { tools: [{ type: 'custom', name: 'f', format: { type: 'grammar', syntax: 'regex', definition: '(' } }] },
    'tools[0].format.definition',
  ],
  [{ input: [{ role: 'user', content: [{ type: 'input_image' }] }] }, 'input[0].content[0].type'],
  [
    { instructions: 'a', input: [{ type: 'function_call', call_id: 'a', name: 'f', arguments: '{' }] },
    'input[0].arguments',
  ],
  [{ previous_response_id: 'resp_gone' }, 'previous_response_id'],
  [{ response_format: { type: 'json_object' } }, 'response_format'],
  [{ max_output_tokens: -5 }, 'max_output_tokens'],
])('refuses %j', async (fields, param) => {
  await expect(clientOn().responses.create({ model: 'any', input: 'Hi', ...fields })).rejects.toMatchObject({
    status: 400,
    param,
  });
});

it('stores a response unless told not to', async () => {
  const { create, responses } = clientOn();
  expect((await responses.retrieve((await create({})).id)).output_text).toBe('abc');
  await expect(responses.retrieve((await create({ store: false })).id)).rejects.toMatchObject({
    status: 404,
  });
});

it('forgets the oldest responses, with their items', () => {
  const store = new ResponseStore();
  const input = [{ role: 'user' as const, content: 'a'.repeat(6_000_000) }];
  for (const id of 'abc') store.add(id, { response: {}, input, output: new Map([[`item ${id}`, input[0]]]) });
  expect(['a', 'item a', 'b', 'item b', 'c'].map((id) => store.find(id) !== undefined)).toEqual([
    false,
    false,
    true,
    true,
    true,
  ]);
});
