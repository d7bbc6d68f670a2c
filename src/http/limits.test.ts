import { describe, expect, it } from 'vitest';
import { parseRequest } from '../request/parse/parse-request.ts';
import { HI, scriptedRoutes } from './testing/scripted-routes.ts';

const CHAT = '/v1/chat/completions';
const prompt = 'Hi';
const nested = (depth: number) => `${'{"a":'.repeat(depth - 1)}{}${'}'.repeat(depth - 1)}`;

describe('a request to the engine', () => {
  const call = (depth: number) => ({ id: 'a', name: 'f', arguments: nested(depth) });
  it.each<[string, number, (size: number) => object]>([
    ['20,000 messages', 20_000, (size) => ({ messages: Array(size).fill(HI[0]) })],
    ['10,000 strings', 10_000, (size) => ({ prompt, stop: Array.from({ length: size }, (_, i) => `s${i}`) })],
    ['500,000 characters', 500_000, (size) => ({ prompt, logitBias: [['a'.repeat(size), 1]] })],
    [
      '500,000 characters',
      500_000,
      (size) => ({ prompt, grammar: 'root ::= "a"', preservedTokens: ['a'.repeat(size)] }),
    ],
    [
      '500',
      500,
      (depth) => ({
        messages: [
          { role: 'assistant', toolCalls: [call(depth)] },
          { role: 'tool', content: '' },
        ],
      }),
    ],
  ])('may reach the limit of %s, and not pass it', (limit, size, requestOf) => {
    expect(() => parseRequest(requestOf(size))).not.toThrow();
    expect(() => parseRequest(requestOf(size + 1))).toThrow(
      expect.objectContaining({
        code: 'invalid_request',
        message: expect.stringContaining(`limit of ${limit}`),
      }),
    );
  });

  it('is limited as a whole', () => {
    expect(() => parseRequest({ prompt: 'a'.repeat(15_990_000) })).not.toThrow();
    expect(() => parseRequest({ prompt: 'a'.repeat(16_000_000) })).toThrow('limit of 16,000,000 characters');
  });

  it.each(['prompt', 'completion'])('refuses a %s of a megabyte from its start', async (field) => {
    const { engine } = scriptedRoutes();
    await expect(engine.generate({ [field]: 'ab '.repeat(350_000) })).rejects.toMatchObject({
      code: 'prompt_too_long',
      message: expect.stringContaining('over 4096 tokens'),
    });
    expect((await engine.generate({ prompt, temperature: 0 })).text).toBe('abc');
  });
});

describe('a body', () => {
  const { send } = scriptedRoutes();
  const answerTo = async (path: string, body: unknown) => {
    const response = await send(path, body);
    return [response.status, (await response.json()).error?.message];
  };

  it('may have 8 MiB', async () => {
    const body = JSON.stringify({ messages: HI });
    expect(await answerTo(CHAT, body.padEnd(8 << 20))).toEqual([200, undefined]);
    expect(await answerTo(CHAT, body.padEnd((8 << 20) + 1))).toEqual([
      413,
      expect.stringContaining('8388608 bytes'),
    ]);
  });

  it('may nest 1,000 deep', async () => {
    const body = (depth: number) => `{"messages": ${JSON.stringify(HI)}, "metadata": ${nested(depth - 1)}}`;
    expect(await answerTo(CHAT, body(1000))).toEqual([200, undefined]);
    expect(await answerTo(CHAT, body(1001))).toEqual([400, expect.stringContaining('limit of 1000')]);
  });

  it('may not ask for the tokens of a huge text', async () => {
    const content = 'a'.repeat(500_001);
    expect(await answerTo('/tokenize', { content })).toEqual([
      400,
      expect.stringContaining('limit of 500,000'),
    ]);
  });

  it('names the limit that its grammar passes', async () => {
    const grammar = `root ::= ${'('.repeat(5000)}"a"${')'.repeat(5000)}`;
    expect(await answerTo(CHAT, { messages: HI, grammar })).toEqual([
      400,
      expect.stringContaining('limit of 500'),
    ]);
  });

  it('takes no field from a key named __proto__', async () => {
    const body = `{"messages": ${JSON.stringify(HI)}, "temperature": 0, "__proto__": {"max_tokens": 1}}`;
    expect((await (await send(CHAT, body)).json()).choices[0].message.content).toBe('abc');
    expect({}).not.toHaveProperty('max_tokens');
  });
});
