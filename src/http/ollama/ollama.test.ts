import { Ollama } from 'ollama';
import { expect, it } from 'vitest';
import {
  HI,
  PROMPT,
  scriptedRoutes,
  TEMPLATE,
  THINKING_TEMPLATE,
  WEATHER,
} from '../testing/scripted-routes.ts';

const model = 'any';

function ollamaOn(reply?: string, template?: string) {
  const routes = scriptedRoutes(reply, template);
  return { ...routes, ollama: new Ollama({ fetch: routes.engine.fetch }) };
}

it('streams JSON lines unless told not to', async () => {
  const response = await scriptedRoutes('ab').send('/api/generate', { prompt: 'Hi' });
  expect(response.headers.get('Content-Type')).toBe('application/x-ndjson');
  expect(
    (await response.text())
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { response: 'a', done: false },
    { response: 'b', done: false },
    { response: '', done: true, done_reason: 'stop', prompt_eval_count: 9, eval_count: 3 },
  ]);
});

it.each([
  [{ grammar: 'root ::= "x"', format: '' }, 'x'],
  [{ options: { grammar: 'root ::= "x"' } }, 'x'],
  [{ format: { const: true } }, 'true'],
  [{ format: 'json' }, '{"a": 1}'],
  [{ prompt: PROMPT, raw: true, options: { stop: [':'] } }, '{"a"'],
])('generates under %j', async (fields, response) => {
  const { ollama } = ollamaOn('{"a": 1} and more');
  expect(await ollama.generate({ model, prompt: 'Hi', ...fields })).toMatchObject({
    response,
    done_reason: 'stop',
  });
});

it("has Ollama's defaults, and reports the options that it cannot follow", async () => {
  const { ollama, lastRequest } = ollamaOn();
  const reply = await ollama.generate({
    model,
    prompt: 'Hi',
    system: 'S',
    options: { top_k: 7.9, num_ctx: 99 },
  });
  expect(lastRequest()).toMatchObject({
    messages: [{ role: 'system', content: 'S' }, ...HI],
    sampler: { topP: 0.9, minP: 0, topK: 7 },
  });
  expect(reply.warnings).toEqual([
    '"options.num_ctx" was ignored: the model was loaded with a context of 4096.',
  ]);
});

it('answers a request to load the model', async () => {
  const { ollama, runner } = ollamaOn();
  expect(await ollama.generate({ model, prompt: '' })).toMatchObject({ done: true, done_reason: 'load' });
  expect(await ollama.chat({ model })).toMatchObject({ done: true, done_reason: 'load' });
  expect(runner.batches).toEqual([]);
});

it('calls a tool, whole and streamed, and takes its result', async () => {
  const { ollama, lastRequest } = ollamaOn(
    '<tool_call>\n{"name": "weather", "arguments": {"city": "Rome"}}\n</tool_call>',
  );
  const request = { model, messages: HI, tools: [WEATHER], tool_format: 'hermes', options: { seed: 1 } };
  const { message, done_reason } = await ollama.chat(request);
  expect([done_reason, message]).toMatchObject([
    'stop',
    { content: '', tool_calls: [{ function: { name: 'weather', arguments: { city: 'Rome' } } }] },
  ]);

  const streamed = [];
  for await (const chunk of await ollama.chat({ ...request, stream: true })) streamed.push(chunk.message);
  expect(streamed).toEqual([message, { role: 'assistant', content: '' }]);

  await ollama.chat({
    ...request,
    messages: [...HI, message, { role: 'tool', tool_name: 'weather', content: 'sunny' }],
  });
  expect(lastRequest().messages.at(-1)).toEqual({ role: 'tool', name: 'weather', content: 'sunny' });
});

it('applies the format after the thinking', async () => {
  const { ollama } = ollamaOn('<think>hm</think>\n\nyes', THINKING_TEMPLATE);
  const { message } = await ollama.chat({ model, messages: HI, think: true, format: { const: true } });
  expect(message).toEqual({ role: 'assistant', thinking: 'hm', content: 'true' });
});

it("takes what Ollama's Python client sends for empty content and for no limit", async () => {
  const messages = [{ role: 'system' }, ...HI, { role: 'assistant' }, { role: 'user' }];
  const { message } = await ollamaOn().ollama.chat({ model, messages, options: { num_predict: 0 } });
  expect(message.content).toBe('abc');
});

it('gives logprobs', async () => {
  const { logprobs } = await ollamaOn('a').ollama.generate({
    model,
    prompt: 'Hi',
    logprobs: true,
    top_logprobs: 1,
  });
  expect(logprobs[0]).toMatchObject({ token: 'a', top_logprobs: [{ token: 'a' }] });
});

it('pulls only the model that it has', async () => {
  const { ollama } = ollamaOn();
  expect(await ollama.pull({ model: 'scripted' })).toEqual({ status: 'success' });
  await expect(ollama.pull({ model })).rejects.toMatchObject({ status_code: 501 });
});

it('takes a history of calls whose tools are no longer offered', async () => {
  const tool_calls = [{ function: { name: 'weather', arguments: { city: 'Rome' } } }];
  const messages = [...HI, { role: 'assistant', tool_calls }, { role: 'tool', content: 'sunny' }];
  expect((await ollamaOn().ollama.chat({ model, messages })).message.content).toBe('abc');
});

it('describes the model', async () => {
  const { ollama } = ollamaOn();
  expect(await ollama.list()).toMatchObject({ models: [{ name: 'scripted', model: 'scripted' }] });
  expect(await ollama.show({ model })).toMatchObject({
    template: TEMPLATE,
    capabilities: ['completion', 'tools'],
  });
  expect((await ollama.version()).version).toMatch(/^\d+\.\d+\.\d+$/);
});

it("takes the null that Go writes for a tool's empty list", async () => {
  const parameters = { ...WEATHER.function.parameters, required: null };
  const tools = [{ ...WEATHER, function: { name: 'weather', parameters } }];
  const reply = '{"tool_call": {"name": "weather", "arguments": {}}}';
  const { message } = await scriptedRoutes(reply).json('/api/chat', { messages: HI, tools, stream: false });
  expect(message.tool_calls).toMatchObject([{ function: { name: 'weather' } }]);
});
