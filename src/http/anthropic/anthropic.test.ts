import Anthropic from '@anthropic-ai/sdk';
import { expect, it } from 'vitest';
import { HI, scriptedRoutes, THINKING_TEMPLATE, WEATHER } from '../testing/scripted-routes.ts';

const tools = [{ name: 'weather', input_schema: WEATHER.function.parameters }];
const USUAL = { model: 'any', max_tokens: 100, messages: HI };

function clientOn(reply?: string, template?: string) {
  const routes = scriptedRoutes(reply, template);
  const { messages, beta } = new Anthropic({
    fetch: routes.engine.fetch,
    baseURL: 'http://bridle.local',
    apiKey: 'none',
  });
  /** Whole, once the stream has been seen to add up to the same. */
  async function create(fields: object) {
    const request = { ...USUAL, temperature: 0, cache_prompt: false, ...fields };
    const whole = await messages.create(request);
    const { content, stop_reason, stop_sequence, usage } = whole;
    expect(await messages.stream(request).finalMessage()).toMatchObject({
      content: content.map((block) => ('id' in block ? { ...block, id: expect.any(String) } : block)),
      stop_reason,
      stop_sequence,
      usage,
    });
    return whole;
  }
  return { ...routes, messages, beta, create };
}

it.each([
  [{}, 'abc', 'end_turn'],
  [{ max_tokens: 2 }, 'ab', 'max_tokens'],
  [{ stop_sequences: ['c'] }, 'ab', 'stop_sequence'],
  [{ stop_sequences: ['a'] }, '', 'stop_sequence'],
  [{ output_config: { format: { type: 'json_schema', schema: { const: 1 } } } }, '1', 'end_turn'],
  [{ system: [{ type: 'text', text: 'Be brief', cache_control: { type: 'ephemeral' } }] }, 'abc', 'end_turn'],
])('answers under %j', async (fields, text, stop_reason) => {
  const message = await clientOn().create(fields);
  expect(message).toMatchObject({ content: [{ type: 'text', text }], stop_reason });
  expect(message.warnings).toBeUndefined();
});

it('thinks only when asked', async () => {
  const { create, lastRequest } = clientOn('<think>hm</think>\n\nabc', THINKING_TEMPLATE);
  const { content } = await create({ thinking: { type: 'enabled', budget_tokens: 50 } });
  expect(content).toMatchObject([{ thinking: 'hm' }, { text: 'abc' }]);
  expect(lastRequest().reasoningBudget).toBe(50);
  await create({});
  expect(lastRequest().thinking).toBe(false);
});

it('calls a tool, and takes its result before the text beside it', async () => {
  const { create, lastRequest } = clientOn('{"name": "weather", "arguments": {"city": "Rome"}}');
  const first = await create({ tools, tool_choice: { type: 'any' }, tool_format: 'json' });
  expect(first).toMatchObject({
    content: [{ type: 'tool_use', name: 'weather', input: { city: 'Rome' } }],
    stop_reason: 'tool_use',
  });
  const { id } = first.content[0];
  const result = {
    type: 'tool_result',
    tool_use_id: id,
    content: [{ type: 'text', text: 'No sky' }],
    is_error: true,
  };
  const content = [{ type: 'text', text: 'Well?' }, result];
  await create({
    messages: [...HI, { role: 'assistant', content: first.content }, { role: 'user', content }],
  });
  expect(lastRequest().messages.slice(1)).toMatchObject([
    { role: 'assistant', toolCalls: [{ id, arguments: { city: 'Rome' } }] },
    { role: 'tool', toolCallId: id, content: 'Error: No sky' },
    { role: 'user', content: 'Well?' },
  ]);
});

it("gets the whole conversation from the client's tool runner, which asks for a thread", async () => {
  const { beta, lastRequest } = clientOn('{"name": "weather", "arguments": {"city": "Rome"}}');
  const runnable = { ...tools[0], parse: (input) => input, run: () => 'sunny' };
  await beta.messages.toolRunner({ ...USUAL, tools: [runnable], tool_format: 'json', max_iterations: 2 });
  expect(lastRequest().messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool']);
});

it('counts the tokens that a request would use', async () => {
  const { create, messages } = clientOn();
  const { input_tokens } = await messages.countTokens({ model: 'any', messages: HI, tools });
  expect(input_tokens).toBe((await create({ tools })).usage.input_tokens);
});

it.each([
  [{ messages: [{ role: 'user', content: [{ type: 'image' }] }] }, 'messages[0].content[0].type'],
  [{ tools: [{ name: 'f', inputSchema: {} }] }, 'tools[0].input_schema'],
  [{ tools: [{ type: 'web_search_20250305', name: 'web_search' }] }, 'tools[0].type'],
  [{ tool_choice: { type: 'any' } }, 'tool_choice'],
  [{ output_config: { formt: {} } }, 'output_config.formt'],
])('refuses %j', async (fields, name) => {
  await expect(clientOn().messages.create({ ...USUAL, ...fields })).rejects.toMatchObject({
    status: 400,
    error: {
      type: 'error',
      error: { type: 'invalid_request_error', message: expect.stringContaining(`"${name}"`) },
    },
  });
});
