import { Ollama } from 'ollama';
import OpenAI from 'openai';
import { describe, expect, it, vi } from 'vitest';
import { OverruledError } from '../request/overruled.ts';
import { HI, PROMPT, scriptedRoutes } from './testing/scripted-routes.ts';

const ID = '1234567890123456789';
const DECIMAL = '0.1234567890123456789012';
const SCHEMA = `{"type": "object", "properties": {"id": {"enum": [${ID}]}, "2024": {"const": ${DECIMAL}}}, "required": ["id", "2024"]}`;
const VALUE = `{"id": ${ID}, "2024": ${DECIMAL}}`;
const MESSAGES = `"messages": ${JSON.stringify(HI)}`;
const TOOLS = `"tools": [{"type": "function", "function": {"name": "f", "parameters": ${SCHEMA}}}]`;

describe('digits and the order of keys', () => {
  it.each([
    ['/completion', `"prompt": "${PROMPT}", "json_schema": ${SCHEMA}`],
    ['/api/chat', `${MESSAGES}, "stream": false, "format": ${SCHEMA}`],
    [
      '/v1/chat/completions',
      `${MESSAGES}, "response_format": {"type": "json_schema", "json_schema": {"description": "d", "schema": ${SCHEMA}}}`,
    ],
  ])("go from a schema to %s's answer", async (path, fields) => {
    const reply = await scriptedRoutes(VALUE).send(path, `{${fields}, "seed": ${ID}}`);
    expect(await reply.text()).toContain(JSON.stringify(VALUE));
  });

  it.each([true, false])("go from a tool to the object of Ollama's call, with stream %s", async (stream) => {
    const { send } = scriptedRoutes(`{"name": "f", "arguments": ${VALUE}}`);
    const reply = await send(
      '/api/chat',
      `{${MESSAGES}, ${TOOLS}, "tool_format": "json", "stream": ${stream}}`,
    );
    expect(await reply.text()).toContain(`"arguments":${VALUE.replaceAll(' ', '')}`);
  });

  it.each([`{"id": ${ID}}`, JSON.stringify(`{"id": ${ID}}`)])(
    'pass through a template from a tool and from the earlier arguments %s',
    async (values) => {
      const template =
        '{{ tools | tojson }}<tool_call>{% for m in messages %}{{ m.content }}{% for c in m.tool_calls or [] %}[{{ c.function.arguments | tojson }}]{% endfor %}<|im_end|>{% endfor %}';
      const messages = `[{"role": "user", "content": "Hi"}, {"role": "assistant", "tool_calls": [{"function": {"name": "f", "arguments": ${values}}}]}, {"role": "tool", "content": "Done"}]`;
      const { prompt } = await scriptedRoutes('', template).json(
        '/apply-template',
        `{"messages": ${messages}, ${TOOLS}}`,
      );
      for (const part of [`"enum": [${ID}]`, `"const": ${DECIMAL}`, `[{"id": ${ID}}]`])
        expect(prompt).toContain(part);
    },
  );
});

const ROUTES = [
  ['/completion', { prompt: PROMPT }],
  ['/v1/completions', { prompt: PROMPT }],
  ['/v1/chat/completions', { messages: HI }],
  ['/v1/responses', { input: 'Hi' }],
  ['/v1/messages', { messages: HI }],
  ['/api/generate', { prompt: 'Hi' }],
  ['/api/chat', { messages: HI }],
] as const;
const VALUE_AT_FAULT = { pointer: '/total', wanted: '2499.00' };

/** Routes whose engine writes its text, and then ends as `end` says. */
function endingWith(end: (result: object) => object) {
  const routes = scriptedRoutes();
  const stream = routes.engine.stream.bind(routes.engine);
  vi.spyOn(routes.engine, 'stream').mockImplementation(async function* (request) {
    for await (const event of stream(request))
      yield event.type === 'done' ? { ...event, result: end(event.result) } : event;
  });
  return routes;
}

function fail(): never {
  throw new OverruledError('value_out_of_range', ['Out of range.'], VALUE_AT_FAULT);
}

describe('an overruled value', () => {
  it.each(ROUTES)('is in the reply of %s, and in its last chunk', async (path, body) => {
    const overruled = [{ ...VALUE_AT_FAULT, probability: 0.9 }];
    const { json, chunks, lastRequest } = endingWith((result) => ({ ...result, overruled }));
    expect((await json(path, { ...body, stream: false, when_overruled: 'report' })).overruled).toEqual(
      overruled,
    );
    expect(lastRequest().whenOverruled).toBe('report');
    const last = (await chunks(path, body)).findLast((chunk) => chunk !== '[DONE]');
    expect((path === '/v1/responses' ? last.response : last).overruled).toEqual(overruled);
  });

  it.each(ROUTES)('fails %s with its pointer, in a stream too', async (path, body) => {
    const { send, chunks } = endingWith(fail);
    const reply = await send(path, { ...body, stream: false });
    expect(reply.status).toBe(422);
    for (const fault of [await reply.json(), (await chunks(path, body)).find(({ error }) => error)]) {
      expect(path.startsWith('/api/') ? fault : fault.error).toMatchObject(VALUE_AT_FAULT);
      expect(JSON.stringify(fault)).toContain('"value_out_of_range"');
    }
  });

  it('is an error that official clients raise, and do not retry', async () => {
    const { engine } = endingWith(fail);
    const { completions } = new OpenAI({
      fetch: engine.fetch,
      apiKey: 'none',
      baseURL: 'http://bridle.local/v1',
    }).chat;
    const request = { model: 'any', messages: HI };
    const fault = { code: 'value_out_of_range', error: VALUE_AT_FAULT };
    await expect(completions.create(request)).rejects.toMatchObject(fault);
    expect(engine.stream).toHaveBeenCalledOnce();
    await expect(completions.stream(request).done()).rejects.toMatchObject(fault);
    await expect(new Ollama({ fetch: engine.fetch }).chat(request)).rejects.toThrow('Out of range.');
  });
});
