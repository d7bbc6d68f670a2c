import { describe, expect, it } from 'vitest';
import { spell } from '../../generate/prompt/testing/tiny-tokenizer.ts';
import type { GenerateRequest } from '../../request/request.ts';
import { runRequest } from '../testing/run-request.ts';

const parameters = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
const tools = ['weather', 'time'].map(
  (name) => ({ type: 'function', function: { name, parameters } }) as const,
);
const call = (name: string, city: string) =>
  `<tool_call>\n{"name": "${name}", "arguments": {"city": "${city}"}}\n</tool_call>`;
const OSLO = call('weather', 'Oslo');

/** Also checks that the stream adds up to the result. */
async function run(wanted: string, fields: GenerateRequest = {}) {
  const result = await runRequest(spell(wanted), { tools, toolFormat: 'hermes', ...fields });
  const streamed: { id: string; name: string; argumentsText: string }[] = [];
  for (const event of result.events) {
    if (event.type !== 'tool_call') continue;
    streamed[event.index] ??= { id: event.id, name: event.name, argumentsText: '' };
    streamed[event.index].argumentsText += event.argumentsDelta;
  }
  expect(result.toolCalls).toMatchObject(streamed);
  expect(result.deltasOf('text').join('')).toBe(result.text);
  return result;
}

describe('toolChoice', () => {
  it('auto allows prose, a call, or both', async () => {
    expect(await run('Hello')).toMatchObject({ text: 'Hello', toolCalls: [], finishReason: 'stop' });
    expect(await run(`Wait.${OSLO}`)).toMatchObject({
      text: 'Wait.',
      toolCalls: [{ name: 'weather', arguments: { city: 'Oslo' }, complete: true }],
      finishReason: 'tool_calls',
    });
  });

  it('none forbids a call', async () => {
    expect(await run(OSLO, { toolChoice: 'none' })).toMatchObject({ toolCalls: [], finishReason: 'stop' });
  });

  it('required and a name force one', async () => {
    const bare = [
      { type: 'function', function: { name: 'a' } },
      { type: 'function', function: { name: 'b' } },
    ] as const;
    expect((await run('Hello', { tools: bare, toolChoice: 'required' })).toolCalls).toHaveLength(1);
    expect((await run('Hello', { tools: bare, toolChoice: bare[1] })).toolCalls).toMatchObject([
      { name: 'b' },
    ]);
  });
});

it('gives parallel calls ids that differ, repeat with the request, and change with the turn', async () => {
  const idsOf = async (fields: GenerateRequest) =>
    (await run(`${OSLO}\n${call('time', 'Rome')}`, fields)).toolCalls?.map(({ id }) => id) ?? [];
  const ids = await idsOf({ parallelToolCalls: true });
  expect(await idsOf({ parallelToolCalls: true })).toEqual(ids);
  expect(new Set([...ids, ...(await idsOf({ prompt: 'Again' }))]).size).toBe(3);
});

it('takes a call or an answer that fits the schema', async () => {
  const schema = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
  expect(await run(OSLO, { schema })).toMatchObject({ finishReason: 'tool_calls', hasValue: false });
  expect(await run('{"n": 1}', { schema })).toMatchObject({
    text: '{"n": 1}',
    toolCalls: [],
    hasValue: true,
  });
});

describe('a call is not complete', () => {
  const long = call('weather', 'x'.repeat(99));

  it.each([
    ['cut off', { maxTokens: 80, closeInTime: false }],
    ['cut by a stop string', { stop: 'xx' }],
    ['steered', { maxTokens: 80 }],
  ])('once %s', async (_, fields) => {
    expect(await run(long, fields)).toMatchObject({
      text: '',
      finishReason: 'length',
      toolCalls: [{ complete: false }],
    });
  });

  it('unless it ended before the steering began', async () => {
    const { toolCalls } = await run(`${OSLO}\n${long}`, { parallelToolCalls: true, maxTokens: 160 });
    expect(toolCalls?.map(({ complete }) => complete)).toEqual([true, false]);
  });
});

it('refuses a faulty tool by its name', async () => {
  const faulty = { type: 'function', function: { name: 'odd', parameters: { $ref: '#/nowhere' } } } as const;
  await expect(run('', { tools: [...tools, faulty] })).rejects.toThrow(/odd/);
});
