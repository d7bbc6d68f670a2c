import { describe, expect, it } from 'vitest';
import { cacheOf } from '../../grammar/vocabulary.ts';
import { toyModel } from '../testing/toy-model.ts';

const DASHES = '-'.repeat(50);
const WORDS = ['international', ' understanding', 'inter', '"}', '":', '{"', ']]]]', DASHES];
const model = toyModel(WORDS);
const quoted = 'root ::= "\\"" [^"]* "\\""';

describe.each([true, false])('with jumpForward %s', (jumpForward) => {
  it('lets the model run until the last moment, and says that it steered', async () => {
    expect(await model.generate({ grammar: quoted, maxTokens: 6, jumpForward }, ['a', '"'])).toMatchObject({
      text: '"aaaa"',
      finishReason: 'length',
      steered: true,
    });
  });

  it('says nothing if the model finishes by itself, with no room for an end token', async () => {
    const result = await model.generate({ grammar: quoted, maxTokens: 2, jumpForward }, ['"']);
    expect(result).toMatchObject({ text: '""', finishReason: 'stop' });
    expect(result).not.toHaveProperty('steered');
  });

  it.each([
    [1, { grammar: 'root ::= "international"' }],
    [2, { grammar: 'root ::= "zqxj" | "international understanding"' }],
    [1, { grammar: 'root ::= [a-z]{3} [0-9]{3} | "international"' }],
    [6, { schema: { type: 'string', minLength: 200 } }],
    [6, { schema: { type: 'object', properties: { inter: { type: 'string' } }, required: ['inter'] } }],
    [8, { schema: { const: '\u0001' } }],
    [4, { grammar: 'root ::= sum "!"\nsum ::= sum "+" sum | "(" "é"' }],
    [3, { grammar: 'root ::= <|control|> <[195]> !<[97]>' }],
  ])('fits %i tokens and no fewer for %j', async (least, fields) => {
    const request = { ...fields, jumpForward };
    const { usage } = await model.generate({ ...request, maxTokens: least }, ['z', 'i']);
    expect(usage.outputTokens).toBe(least);
    await expect(model.generate({ ...request, maxTokens: least - 1 })).rejects.toMatchObject({
      code: 'limit_too_small',
      message: expect.stringContaining(`The shortest found takes ${least}.`),
    });
  });
});

it("prefers the model's next choice to the plan's", async () => {
  const grammar = 'root ::= "a" "zzzz" | [b-y]';
  expect((await model.generate({ grammar, maxTokens: 2 }, ['a', 'm'])).text).toBe('m');
});

it('does not leave half a character', async () => {
  expect(await model.generate({ regex: '[aé]*', maxTokens: 3 }, ['é'])).toMatchObject({
    text: expect.stringMatching(/^éa?$/),
    steered: true,
  });
});

it('closes before the context is full', async () => {
  const small = toyModel([], { contextSize: 5 });
  expect(await small.generate({ grammar: quoted }, ['a', '"'])).toMatchObject({
    text: '"aa"',
    steered: true,
  });
  await expect(small.generate({ regex: 'abcde' })).rejects.toMatchObject({
    code: 'limit_too_small',
    message: expect.stringContaining('contextSize'),
  });
});

it('refuses an enormous sentence without writing it out', async () => {
  await expect(model.generate({ grammar: 'root ::= .{1000000000}' })).rejects.toMatchObject({
    code: 'limit_too_small',
  });
});

it('can be turned off', async () => {
  const result = await model.generate({ grammar: quoted, maxTokens: 3, closeInTime: false }, ['a', '"']);
  expect(result).toMatchObject({ text: '"aa', finishReason: 'length' });
  expect(result).not.toHaveProperty('steered');
});

it('does not call an answer valid that a stop string has cut', async () => {
  const result = await model.generate({ grammar: quoted, maxTokens: 3, stop: 'a"' }, ['a', '"']);
  expect(result).toMatchObject({ text: '"', finishReason: 'length' });
  expect(result).not.toHaveProperty('steered');
});

it('plans around banned tokens', async () => {
  const request = {
    grammar: 'root ::= "a"* ("." | "end")',
    maxTokens: 5,
    logitBias: { '.': false },
  } as const;
  expect((await model.generate(request, ['a', '"'])).text).toBe('aaend');
});

it('learns no more for each token at ten times the depth', async () => {
  const bytesPerToken = async (maxTokens: number) => {
    const fresh = toyModel(WORDS);
    const { text } = await fresh.generate({ grammar: 'root ::= "[" root? "]"', maxTokens }, ['[']);
    expect(text).toBe('['.repeat(0.8 * maxTokens) + ']'.repeat(0.8 * maxTokens));
    return cacheOf(fresh.vocabulary).automaton.bytes / maxTokens;
  };
  expect(await bytesPerToken(4000)).toBeLessThan(1.5 * (await bytesPerToken(400)));
});

describe('with items that may not repeat', () => {
  const names = Array.from({ length: 250 }, (_, index) => (index * 7919).toString(36));
  const schemaOf = (items: object, minItems: number) => ({
    type: 'array',
    uniqueItems: true,
    minItems,
    items,
  });

  it.each([{ enum: names.slice(0, 8) }, { type: 'string' }, { type: 'number' }, { type: 'object' }])(
    'closes in time over %j',
    async (items) => {
      const { text, usage } = await model.generate({ schema: schemaOf(items, 8), maxTokens: 90 }, ['1', 'a']);
      expect(
        new Set(JSON.parse(text).map((item: unknown) => JSON.stringify(item))).size,
      ).toBeGreaterThanOrEqual(8);
      expect(usage.outputTokens).toBeLessThanOrEqual(90);
    },
  );

  it('wastes no blanks on the way to the end', async () => {
    const schema = schemaOf(
      { type: 'object', additionalProperties: false, properties: { a: { type: 'string' } } },
      8,
    );
    const request = { schema, schemaOptions: { whitespace: 'flexible' }, maxTokens: 0 } as const;
    const { message } = await model.generate(request).catch((error) => error);
    expect(Number(/The shortest found takes (\d+)/.exec(message)?.[1])).toBeLessThan(90);
  });

  it('needs no search while the limit is far off', () => {
    const fresh = toyModel(WORDS);
    const { position, setting } = fresh.jobFor({ schema: schemaOf({ enum: names }, 50) }).start.matcher;
    expect(setting.lookahead.fitsByteByByte(position, 4096)).toBe(true);
    expect(cacheOf(fresh.vocabulary).automaton.bytes).toBeLessThan(16e6);
  });
});

it('names its work limit where too many items must differ', () => {
  const items = { enum: Array.from({ length: 1000 }, (_, index) => `n${index}`) };
  const schema = { type: 'array', uniqueItems: true, minItems: 900, items };
  expect(() => toyModel([]).jobFor({ schema, maxTokens: 4500 })).toThrow(/passed its work limit/);
});
