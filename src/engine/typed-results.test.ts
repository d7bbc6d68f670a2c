import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import * as mini from 'zod/mini';
import { spell } from '../generate/prompt/testing/tiny-tokenizer.ts';
import { TOOL_FORMAT_NAMES } from '../grammar/frontends/tools/index.ts';
import { Grammar } from '../grammar/index.ts';
import { ModelHost } from './host/model-host.ts';
import { ScriptedRunner, scriptedModel } from './testing/scripted-model.ts';
import { engineOn } from './testing/engine-on.ts';
import { GrammarError, ValidationError, type Engine } from './index.ts';
import { fakeWorker } from './testing/fake-worker.ts';
import { openWorkerHost } from './worker/worker-host.ts';

const person = z.object({ name: z.string().describe('In full'), age: z.int() });
const ADA = '{"name": "Ada", "age": 36}';

let runner: ScriptedRunner;
let engine: Engine;

beforeEach(async () => {
  runner = new ScriptedRunner();
  runner.contextSize = 2048;
  const worker = fakeWorker(async () => new ModelHost(scriptedModel(runner)));
  engine = engineOn(await openWorkerHost(worker, {}));
});
afterEach(() => {
  vi.restoreAllMocks();
  return engine.dispose();
});

function requestFor(reply: string, fields: object) {
  runner.reply = spell(reply);
  return { prompt: 'Hi', temperature: 0, ...fields };
}
const generate = (reply: string, fields: object) => engine.generate(requestFor(reply, fields));
const contextText = () => String.fromCharCode(...runner.cache);

describe('an integer that no double holds', () => {
  const ID = 1234567890123456789n;

  it.each([
    ['json', `{"id": ${ID}, "n": 1}`],
    ['yaml', `id: ${ID}\n"n": 1`],
  ])('goes from a schema to `partial` and `value` in %s', async (as, reply) => {
    const schema = {
      type: 'object',
      properties: { id: { enum: [ID, ID + 1n] }, n: { type: 'integer' } },
      required: ['id', 'n'],
    };
    const events = [];
    for await (const event of engine.stream(requestFor(reply, { schema, as }))) events.push(event);
    expect(events.at(-2).partial.id).toBe(ID);
    expect(events.at(-1).result.value).toEqual({ id: ID, n: 1 });
  });

  it('is rounded only where a validator asks for a double', async () => {
    const schema = z.object({ mass: z.number().nullable(), id: z.unknown() });
    const { value } = await generate(`{"mass": ${ID}, "id": ${ID}}`, { schema });
    expect(value).toEqual({ mass: Number(ID), id: ID });
  });

  it("is in a call's arguments, and goes back to the model", async () => {
    const tools = [
      {
        type: 'function',
        function: { name: 'f', parameters: { required: ['id'], properties: { id: { minimum: ID } } } },
      },
    ];
    const { toolCalls } = await generate(`{"name": "f", "arguments": {"id": ${ID}}}`, {
      tools,
      toolFormat: 'json',
    });
    expect(toolCalls[0].arguments).toEqual({ id: ID });
    const messages = [
      { role: 'user', content: 'Hi' },
      { role: 'assistant', toolCalls },
      { role: 'tool', content: 'Done' },
    ];
    for (const toolFormat of TOOL_FORMAT_NAMES) {
      const prompt = await engine.applyTemplate({ messages, tools, toolFormat });
      expect(prompt.split(String(ID)), toolFormat).toHaveLength(3);
    }
  });
});

describe('a value', () => {
  it.each([
    [{ schema: person }, ADA, { name: 'Ada', age: 36 }],
    [{ schema: person, as: 'yaml' }, 'name: "no"\nage: 36', { name: 'no', age: 36 }],
    [
      { schema: person, schemaOptions: { whitespace: 'compact' } },
      '{"name":"","age":1}',
      { name: '', age: 1 },
    ],
    [{ schema: { type: 'array' } }, '[1, null]', [1, null]],
    [{ schema: '{"type": "integer"}' }, '0', 0],
    [{ schema: true }, 'null', null],
    [{ format: 'json' }, '{"any": [{}]}', { any: [{}] }],
  ])('is read in case %#', async (fields, text, value) => {
    expect(await generate(text, fields)).toMatchObject({ text, value, finishReason: 'stop', warnings: [] });
  });

  it("has the schema's defaults and transforms", async () => {
    const schema = z.object({
      size: z.string().transform(async (text) => text.length),
      unit: z.string().default('m'),
    });
    expect((await generate('{"size": "abc"}', { schema })).value).toEqual({ size: 3, unit: 'm' });
  });

  it('follows edits to the JSON Schema that zod exported', async () => {
    const schema = Object.assign(z.toJSONSchema(z.string()), { const: 'edited' });
    expect((await generate('"other"', { schema })).value).toBe('edited');
  });

  it.each([
    ['json', '{"__proto__": {"a": 1}}'],
    ['yaml', '"__proto__":\n  a: 1'],
  ])('keeps __proto__ as data in %s', async (as, text) => {
    const schema = JSON.parse(
      '{"type": "object", "properties": {"__proto__": {"const": {"a": 1}}}, "required": ["__proto__"]}',
    );
    expect(Object.entries((await generate(text, { schema, as })).value)).toEqual([['__proto__', { a: 1 }]]);
  });

  it.each([
    ['json', ADA],
    ['yaml', 'name: Ada\nage: 36'],
  ])('is absent from cut-off %s', async (as, text) => {
    const result = await generate(text, {
      schema: z.toJSONSchema(person),
      as,
      maxTokens: 9,
      closeInTime: false,
    });
    expect(result.finishReason).toBe('length');
    expect(result).not.toHaveProperty('value');
  });

  it('is given for an answer that was steered to its end', async () => {
    expect(await generate(ADA, { schema: person, maxTokens: 24 })).toMatchObject({
      finishReason: 'length',
      steered: true,
      value: { name: 'Ad' },
    });
  });

  it.each([
    z.int().refine((age) => age > 40, 'Too young'),
    z.int().transform(() => {
      throw new Error('Too young');
    }),
  ])('that fails its own validation is an error with the text, in case %#', async (age) => {
    const error = await generate(ADA, { schema: person.extend({ age }) }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ValidationError);
    expect(error).toMatchObject({ code: 'validation_failed', text: ADA, issues: [{ message: 'Too young' }] });
  });
});

it.each(['[a-c]{2}', /[A-C]{2}/i])('holds to the regex %s, and gives no value', async (regex) => {
  const result = await generate('abc', { regex });
  expect(result.text).toBe('ab');
  expect(result).not.toHaveProperty('value');
});

it.each([
  [mini.string(), 'does not export JSON Schema'],
  [z.date(), 'cannot be written as JSON Schema: Date'],
  [{ properties: { name: z.string() } }, '"name" is a function, a validator'],
])('refuses a schema that it cannot read, in case %#', async (schema, message) => {
  await expect(generate('', { schema })).rejects.toMatchObject({
    code: 'invalid_request',
    message: expect.stringContaining(message),
  });
});

it('refuses what it cannot enforce, or on request reports it', async () => {
  const schema = { type: 'array', formatMinimum: 'a' };
  await expect(generate('[]', { schema })).rejects.toBeInstanceOf(GrammarError);
  const { warnings } = await generate('[]', { schema, schemaOptions: { unsupported: 'ignore' } });
  expect(warnings).toMatchObject([{ code: 'keyword_ignored', pointer: '/formatMinimum' }]);
});

it('shows the model the descriptions, unless told not to', async () => {
  await generate(ADA, { schema: person });
  expect(contextText()).toContain('In full');
  await generate(ADA, { schema: person, showSchema: false });
  expect(contextText()).not.toContain('In full');
});

it('compiles a repeated schema once, and a changed one again', async () => {
  const compile = vi.spyOn(Grammar, 'fromJsonSchema');
  const schema = { const: 1 };
  await generate('', { schema });
  await generate('', { schema });
  expect(compile).toHaveBeenCalledTimes(1);
  schema.const = 2;
  expect((await generate('', { schema })).value).toBe(2);
});

it('streams partial values, which can be read at any later time', async () => {
  const events = [];
  for await (const event of engine.stream(requestFor(ADA, { schema: person }))) events.push(event);
  expect(events.pop()).toMatchObject({ type: 'done', result: { value: { name: 'Ada', age: 36 } } });
  expect([...new Set(events.map(({ partial }) => JSON.stringify(partial)))]).toEqual([
    '{"name":"Ada"}',
    '{"name":"Ada","age":36}',
  ]);
});

it('gives a value beside tools, but none after the free text of a lazy schema', async () => {
  const tools = [{ type: 'function', function: { name: 'f' } }];
  const answer = await engine.generate(requestFor(`{"response": ${ADA}}`, { schema: person, tools }));
  expect(answer).toMatchObject({ value: { name: 'Ada', age: 36 }, toolCalls: [], finishReason: 'stop' });

  const triggers = [{ type: 'word', value: '{' }];
  const lazy = await engine.generate(requestFor(`Here: ${ADA}`, { schema: person, triggers }));
  expect(lazy.text).toBe(`Here: ${ADA}`);
  expect(lazy).not.toHaveProperty('value');
});
