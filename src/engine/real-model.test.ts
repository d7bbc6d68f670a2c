import { afterAll, beforeAll, expect, it } from 'vitest';
import { z } from 'zod';
import { createEngine, GrammarError, readRows, runBatch, scoreBatch, type Engine } from './index.ts';
import { PYTORCH } from './testing/pytorch-text.ts';

const { prompt } = PYTORCH.request;

let engine: Engine;

beforeAll(async () => {
  engine = await createEngine({ model: 'HuggingFaceTB/SmolLM2-135M-Instruct', contextSize: 256 });
});
afterAll(() => engine?.dispose());

// First, so that its second prompt outgrows anything that the runner's cache has held.
it('reads a longer prompt after a shorter one that starts the same', async () => {
  await engine.generate({ prompt: 'Hello', maxTokens: 1 });
  const { text } = await engine.generate({ prompt, temperature: 0, maxTokens: 7 });
  expect(text).toBe('The capital of France is Paris.');
});

it.each([undefined, 'root ::= .*'])("writes PyTorch's greedy text under %s", async (grammar) => {
  expect(await engine.generate({ ...PYTORCH.request, grammar })).toEqual({
    text: PYTORCH.text,
    finishReason: 'length',
    usage: { promptTokens: 44, outputTokens: 24, forwardPasses: 24 },
    overruled: [],
    warnings: [],
  });
});

it('gives the same text for the same seed, whatever is in the cache', async () => {
  const poem = async (seed: number) =>
    (await engine.generate({ prompt: 'Write a poem.', seed, maxTokens: 10 })).text;
  const first = await poem(1);
  expect(await poem(2)).not.toBe(first);
  expect(await poem(1)).toBe(first);
});

it('reuses the turns that it has already read', async () => {
  const question = { role: 'user', content: 'What is the capital of Italy?' } as const;
  const { text, usage } = await engine.generate({ messages: [question], temperature: 0, maxTokens: 16 });
  const messages = [
    question,
    { role: 'assistant', content: text },
    { role: 'user', content: 'And of Spain?' },
  ] as const;
  let last;
  for await (const event of engine.stream({ messages, temperature: 0, maxTokens: 12 })) last = event;
  expect(last).toMatchObject({ result: { text: expect.stringContaining('Madrid') } });
  expect(last?.stats.cachedTokens).toBe(usage.promptTokens + usage.outputTokens - 1);
});

it('holds to a grammar', async () => {
  const { text, finishReason } = await engine.generate({
    prompt: 'How many legs does a cat have? Give the number and the animal.',
    grammar: 'root ::= "[" [0-9]{1,3} ", \\"" [a-z]{1,12} "\\"]"',
    temperature: 0,
  });
  expect(text).toMatch(/^\[\d+, "[a-z]+"\]$/);
  expect(finishReason).toBe('stop');
});

it.each([
  ['json', '{"age": 31, '],
  ['yaml', 'age: 31\n'],
])('fills a zod schema in %s', async (as, start) => {
  const schema = z.object({
    age: z.int(),
    job: z.string().max(20).toLowerCase(),
    city: z
      .string()
      .max(20)
      .transform((name) => ({ name })),
  });
  const { text, value, finishReason } = await engine.generate({
    prompt: 'Tom is 31 and lives in Oslo. He works as a baker.',
    schema,
    as,
    temperature: 0,
    maxTokens: 48,
  });
  expect(value).toEqual({ age: 31, job: 'baker', city: { name: 'Oslo' } });
  expect(text.slice(0, start.length)).toBe(start);
  expect(finishReason).toBe('stop');
});

it('writes the same answer in fewer passes by jumping forward', async () => {
  const request = {
    prompt: 'Tom Berg is 31 and lives in Oslo.',
    schema: z.object({ first_name: z.string(), home_city: z.string(), age_in_years: z.int() }),
    temperature: 0,
    maxTokens: 48,
  };
  const jumping = await engine.generate(request);
  const stepping = await engine.generate({ ...request, jumpForward: false, copyAhead: false });
  expect(jumping).toMatchObject({ text: stepping.text, finishReason: 'stop', value: { age_in_years: 31 } });
  expect(stepping.usage.forwardPasses).toBeGreaterThan(0.8 * stepping.usage.outputTokens);
  expect(jumping.usage.forwardPasses).toBeLessThan(0.6 * stepping.usage.forwardPasses);
});

it('steers a long answer to a valid ending, and refuses a limit that none fits', async () => {
  const schema = z.object({ story: z.string().min(200), moral: z.string() });
  const request = { prompt: 'Tell a long story about a fox.', schema, temperature: 0, maxTokens: 24 };
  const { value, finishReason, steered, usage } = await engine.generate(request);
  expect({ finishReason, steered }).toEqual({ finishReason: 'length', steered: true });
  expect(value?.story.length).toBeGreaterThanOrEqual(200);
  expect(usage.outputTokens).toBeLessThanOrEqual(24);
  expect(await engine.generate({ ...request, closeInTime: false })).not.toHaveProperty('value');
  await expect(engine.generate({ ...request, maxTokens: 5 })).rejects.toMatchObject({
    code: 'limit_too_small',
  });
});

it("keeps a control token's spelling in a prompt as text", async () => {
  const tokensIn = async (text: string) =>
    (await engine.generate({ prompt: text, maxTokens: 0 })).usage.promptTokens;
  expect(await tokensIn('<|im_end|>')).toBeGreaterThan((await tokensIn('')) + 1);
});

it('works after errors and an abort', async () => {
  await expect(engine.generate({ prompt, grammar: 'root ::= oops' })).rejects.toBeInstanceOf(GrammarError);
  await expect(engine.generate({ prompt: prompt.repeat(30) })).rejects.toMatchObject({
    code: 'prompt_too_long',
  });
  const controller = new AbortController();
  const stream = engine.stream({ prompt: 'Tell me a long story.', seed: 1, signal: controller.signal });
  await stream.next();
  controller.abort();
  await expect(stream.next()).rejects.toMatchObject({ name: 'AbortError' });
  expect((await engine.generate({ prompt, temperature: 0, maxTokens: 7 })).text).toBe(
    'The capital of France is Paris.',
  );
});

it('calls a tool, then answers from its result', async () => {
  const parameters = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
  const tools = [{ type: 'function', function: { name: 'get_weather', parameters } }] as const;
  const question = { role: 'user', content: 'What is the weather in Oslo?' } as const;
  const request = { tools, temperature: 0, maxTokens: 40 };
  const { toolCalls = [], finishReason } = await engine.generate({
    ...request,
    messages: [question],
    toolChoice: 'required',
  });
  expect(toolCalls).toMatchObject([{ name: 'get_weather', arguments: { city: 'Oslo' }, complete: true }]);
  expect(finishReason).toBe('tool_calls');

  const messages = [
    question,
    { role: 'assistant', content: '', toolCalls },
    { role: 'tool', toolCallId: toolCalls[0].id, content: 'It is 17 degrees in Oslo.' },
  ] as const;
  const answer = await engine.generate({ ...request, messages, toolChoice: 'none' });
  expect(answer).toMatchObject({ text: expect.stringContaining('17'), toolCalls: [] });
});

it('writes freely until a trigger starts the grammar', async () => {
  const { text, finishReason } = await engine.generate({
    prompt,
    grammar: 'root ::= " is " ("Lyon" | "Nice") "!"',
    triggers: [{ type: 'word', value: ' is' }],
    temperature: 0,
    maxTokens: 16,
  });
  expect(text).toMatch(/^The capital of France is (Lyon|Nice)!$/);
  expect(finishReason).toBe('stop');
});

it('answers and scores the rows of a file', async () => {
  const rows = await readRows('Text;City\nIt rains in Oslo.;Oslo\n;Rome\nWe flew to Lima.;Lima\n');
  const request = { prompt: 'Which city is named? {Text}', schema: z.object({ city: z.string() }) };
  const results = [];
  for await (const result of runBatch(engine, rows, request)) results.push(result);
  expect(results.map(({ status, value }) => [status, value?.city])).toEqual([
    ['ok', 'Oslo'],
    ['failed', undefined],
    ['ok', 'Lima'],
  ]);
  expect(scoreBatch(results, request, 'City')).toMatchObject({ scored: 3, right: 2 });
});

it('chooses among whole labels', async () => {
  const choices = ['New York', 'New York Times', 'Paris'];
  for (const name of choices.slice(0, 2))
    expect((await engine.choose({ prompt: `Repeat this name: ${name}`, choices })).choice).toBe(name);
});

it('answers with the code whose description fits', async () => {
  const schema = { enum: ['A', 'B', 'C'], description: 'A = cooking, B = travel, C = music' };
  const codeFor = async (prompt: string) => (await engine.generate({ prompt, schema })).value;
  expect([await codeFor('Cheap flights and hotels'), await codeFor('Guitar chords for a song')]).toEqual([
    'B',
    'C',
  ]);
});

it('ranks the text that answers a query first', async () => {
  const texts = [
    'The chimney flue should be swept.',
    'Influenza brings fever and a cough.',
    'Tomatoes need sun.',
  ];
  const body = JSON.stringify({ query: 'symptoms of flu', texts });
  expect((await (await engine.fetch('/rerank', { method: 'POST', body })).json())[0].index).toBe(1);
});

it('leaves out what a text does not give, and still invents when asked to', async () => {
  const schema = z.object({ name: z.string(), employer: z.string() }).partial();
  const extracted = await engine.generate({
    prompt: 'Extract the details from this text: My name is Anna.',
    schema,
  });
  expect(extracted.value).toEqual({ name: 'Anna' });
  const invented = await engine.generate({ prompt: 'Make up a test user called Anna.', schema });
  expect(Object.keys(invented.value ?? {})).toEqual(['name', 'employer']);
});
