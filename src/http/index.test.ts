import { describe, expect, it } from 'vitest';
import { HI, PROMPT, scriptedRoutes, WEATHER } from './testing/scripted-routes.ts';

const CHAT = '/v1/chat/completions';
const GENERATING: [string, object][] = [
  [CHAT, { messages: HI }],
  ['/v1/completions', { prompt: PROMPT }],
  ['/completion', { prompt: PROMPT }],
  ['/api/chat', { messages: HI }],
  ['/api/generate', { prompt: 'Hi' }],
];
const grammar = 'root ::= "a"';

function errorShape(path: string, status: number, cause: string) {
  const message = expect.stringContaining(cause);
  if (path.startsWith('/api/')) return { error: message };
  const type = {
    400: 'invalid_request_error',
    404: 'not_found_error',
    500: 'server_error',
    501: 'not_supported_error',
  }[status];
  return {
    error: path.startsWith('/v1/')
      ? expect.objectContaining({ message, type })
      : { code: status, message, type },
  };
}

describe.each(GENERATING)('%s', (path, body) => {
  it.each([true, false])(
    'refuses a bad grammar before any token, with stream %s, and goes on',
    async (stream) => {
      const { send, runner } = scriptedRoutes();
      const response = await send(path, { ...body, stream, grammar: 'root ::= missing' });
      expect([response.status, await response.json()]).toEqual([
        400,
        errorShape(path, 400, 'Line 1, column 10'),
      ]);
      expect(runner.batches).toEqual([]);
      expect((await send(path, { ...body, stream: false })).status).toBe(200);
    },
  );

  it('reports a field that it does not know, whole and streamed', async () => {
    const { json, chunks } = scriptedRoutes();
    const warnings = ['"colour" was ignored: this route does not know it.'];
    expect((await json(path, { ...body, stream: false, colour: 1 })).warnings).toEqual(warnings);
    expect((await chunks(path, { ...body, colour: 1 })).flatMap((chunk) => chunk.warnings ?? [])).toEqual(
      warnings,
    );
  });

  it('takes null and an empty grammar as absent', async () => {
    const reply = await scriptedRoutes().json(path, {
      ...body,
      stream: false,
      grammar: '',
      tools: null,
      colour: null,
    });
    expect(JSON.stringify(reply)).toContain('"abc"');
    expect(reply.warnings).toBeUndefined();
  });

  it.each([
    [{}, 'steered'],
    [{ close_in_time: false }, 'left open'],
    [{ grammar: 'root ::= "abcdef"' }, 'too long for any sentence'],
  ])('ends a cut-off answer with length: %o, %s', async (fields) => {
    const limit = path.startsWith('/api/') ? { options: { num_predict: 2 } } : { max_tokens: 2 };
    const { json, chunks } = scriptedRoutes();
    const request = { ...body, ...limit, grammar: 'root ::= [a-c]+ "."', ...fields };
    const reasonOf = (chunk) =>
      chunk.choices?.[0].finish_reason ?? chunk.done_reason ?? chunk.stop_type ?? [];
    const reason = path === '/completion' ? 'limit' : 'length';
    expect(reasonOf(await json(path, { ...request, stream: false }))).toBe(reason);
    expect((await chunks(path, request)).flatMap(reasonOf)).toEqual([reason]);
  });

  it('ends a stream that fails with an error', async () => {
    const { chunks, runner } = scriptedRoutes();
    let hasText = false;
    runner.duringPass = (logits) => {
      if (hasText) throw new Error('The device was lost');
      hasText = logits[97] > 0 && runner.cache.at(-1) > 255;
    };
    expect((await chunks(path, body)).at(-1)).toEqual(errorShape(path, 500, 'The device was lost'));
  });
});

it.each([
  [CHAT, '{"messages":', 'not JSON'],
  [CHAT, '[]', 'a JSON object'],
  [CHAT, {}, '"messages" is missing'],
  [CHAT, { messages: [] }, '"messages" must be'],
  [CHAT, { messages: [null] }, '"messages[0]" must be an object'],
  [CHAT, { messages: [{ role: 'constructor', content: '' }] }, '"messages[0].role"'],
  [CHAT, { messages: [{ role: 'user' }] }, '"messages[0].content" is missing'],
  [CHAT, { messages: [{ role: 'user', content: [{ type: 'image_url' }] }] }, 'text only'],
  [CHAT, { messages: HI, grammar, tools: [WEATHER] }, '"grammar" cannot be used with "tools"'],
  [
    CHAT,
    { messages: HI, grammar, response_format: { type: 'json_object' } },
    '"grammar" and "response_format"',
  ],
  [CHAT, { messages: HI, response_format: { type: 'xml' } }, '"response_format.type"'],
  [
    CHAT,
    { messages: HI, response_format: { type: 'json_schema' } },
    '"response_format.json_schema.schema" is missing',
  ],
  [CHAT, { messages: HI, json_schema: { properties: { a: { type: 'colour' } } } }, '/properties/a/type'],
  [CHAT, { messages: HI, tool_choice: 'required' }, 'no "tools"'],
  [CHAT, { messages: HI, tools: [WEATHER], tool_choice: { function: { name: 'time' } } }, 'time'],
  [CHAT, { messages: HI, tools: [{ type: 'function' }] }, 'function'],
  [CHAT, { messages: HI, n: 129 }, '"n" must be an integer from 1 to 128'],
  [CHAT, { messages: HI, n: 2, best_of: 3 }, '"best_of" is not supported'],
  [CHAT, { messages: HI, top_logprobs: 2 }, '"logprobs": true'],
  [CHAT, { messages: HI, grammer: grammar }, 'misspelt "grammar"'],
  [CHAT, { messages: HI, guided_json: {}, grammar }, '"grammar" and "guided_json"'],
  [
    CHAT,
    { messages: HI, structured_outputs: { choices: ['a'] } },
    '"structured_outputs.choices" is not supported',
  ],
  [
    CHAT,
    { messages: HI, tools: [WEATHER], tool_choice: { type: 'allowed_tools', tools: [{ name: 'time' }] } },
    'names "time"',
  ],
  [CHAT, { messages: HI, stream: 'yes' }, '"stream" must be true or false'],
  [CHAT, { messages: HI, max_completion_tokens: -5 }, '"max_completion_tokens" must be'],
  [CHAT, { messages: [{ role: 'user', content: 'a'.repeat(5000) }] }, 'no room'],
  ['/v1/completions', { prompt: 'a', echo: true }, '"echo"'],
  ['/v1/completions', { prompt: ['a', 'b'], n: 65 }, 'limit of 128'],
  ['/v1/completions', { prompt: ['a', [99999]] }, '"prompt[1]'],
  ['/completion', { prompt: 'a', grammar, json_schema: {} }, '"grammar" and "json_schema"'],
  ['/completion', { prompt: 'a', tools: [WEATHER] }, '"tools" is not supported'],
  ['/completion', { prompt: 'a', repeat_penalty: 0 }, '"repeat_penalty" must be a number over 0'],
  ['/completion', { prompt: 'a', logit_bias: [[99999, 1]] }, '"logit_bias" names token 99999'],
  ['/completion', { prompt: [99999] }, '"prompt" names token 99999'],
  ['/completion', { prompt: 'a', grammar, grammar_lazy: true }, 'at least one'],
  [
    '/completion',
    { prompt: 'a', grammar, grammar_lazy: true, grammar_triggers: [{ type: 7 }] },
    '"grammar_triggers[0].type"',
  ],
  [
    '/completion',
    { prompt: PROMPT, grammar: 'root ::= "abc"', n_predict: 1, close_in_time: true },
    '"n_predict" of 1',
  ],
  [
    '/v1/chat/completions',
    { messages: [{ role: 'assistant', tool_calls: [{ function: { name: 'f', arguments: '{' } }] }] },
    '"messages[0].tool_calls[0].function.arguments" is not JSON',
  ],
  ['/detokenize', { tokens: [99999] }, '99999'],
  ['/apply-template', { messages: HI, grammar: 'root' }, 'Invalid grammar'],
  ['/api/generate', { prompt: 'a', grammar, format: 'json' }, '"grammar" and "format"'],
  ['/api/generate', { prompt: 'a', format: 'yaml' }, '"format" must be'],
  ['/api/generate', { prompt: 'a', images: ['AA=='] }, '"images"'],
  [
    '/api/generate',
    { prompt: 'a', options: { top_k: 'many' } },
    '"options.top_k" must be an integer of -1 or more',
  ],
  ['/api/generate', { prompt: 'a', options: { format: 'json' } }, '"options.format"'],
  ['/api/chat', { messages: HI, grammar, tools: [WEATHER] }, '"grammar" cannot be used with "tools"'],
])('refuses %s %j', async (path, body, cause) => {
  const { send, runner } = scriptedRoutes();
  const response = await send(path, body);
  expect([response.status, await response.json()]).toEqual([400, errorShape(path, 400, cause)]);
  expect(runner.batches).toEqual([]);
});

it.each([
  ['/v1/embeddings', 501, 'embeddings'],
  ['/api/embed', 501, 'embeddings'],
  ['/v1/nothing', 404, '/v1/nothing'],
])('answers %s with %i', async (path, status, cause) => {
  const response = await scriptedRoutes().send(path, {});
  expect([response.status, await response.json()]).toEqual([status, errorShape(path, status, cause)]);
});

it('takes what fetch takes', async () => {
  const { fetch } = scriptedRoutes().engine;
  const body = `\uFEFF${JSON.stringify({ prompt: PROMPT })}\r\n`;
  const posted = await fetch(new Request('http://x/completion/?a=1', { method: 'POST', body }));
  expect((await posted.json()).content).toBe('abc');
  expect(await (await fetch('/health')).json()).toEqual({ status: 'ok' });
  expect(await (await fetch(new URL('http://x/'), { method: 'HEAD' })).text()).toBe('');
  const wrong = await fetch('/completion');
  expect([wrong.status, wrong.headers.get('Allow')]).toEqual([405, 'POST']);
});

it('answers 503 once the engine is disposed of', async () => {
  const { engine, send } = scriptedRoutes();
  await engine.dispose();
  expect((await send('/completion', { prompt: PROMPT })).status).toBe(503);
});

describe('a client that leaves', () => {
  const endless = { prompt: PROMPT, grammar: 'root ::= [a-z]{4000}' };

  async function expectStopped({ json, runner }: ReturnType<typeof scriptedRoutes>) {
    expect((await json('/completion', { prompt: PROMPT })).content).toBe('abc');
    expect(runner.batches.length).toBeLessThan(2000);
  }

  it('by cancelling the stream stops the model', async () => {
    const routes = scriptedRoutes();
    await (await routes.send('/completion', { ...endless, stream: true })).body.cancel();
    await expectStopped(routes);
  });

  it.each([true, false])('by aborting gets its reason, with stream %s', async (stream) => {
    const routes = scriptedRoutes();
    const controller = new AbortController();
    routes.runner.duringPass = () =>
      routes.runner.batches.length === 20 && controller.abort(new Error('Gone'));
    const read = routes
      .send('/completion', { ...endless, stream }, controller.signal)
      .then((reply) => reply.text());
    await expect(read).rejects.toThrow('Gone');
    await expectStopped(routes);
  });
});
