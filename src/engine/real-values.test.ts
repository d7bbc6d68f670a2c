import { afterAll, beforeAll, expect, it } from 'vitest';
import { createEngine, type Engine } from './index.ts';

const [STRING, NUMBER, INTEGER] = ['string', 'number', 'integer'].map((type) => ({ type }));
const object = (properties, required = Object.keys(properties)) => ({ type: 'object', properties, required });

let engine: Engine;

beforeAll(async () => {
  engine = await createEngine({ model: 'HuggingFaceTB/SmolLM2-135M-Instruct', contextSize: 256 });
});
afterAll(() => engine?.dispose());

/** One worked example, which shows the model a spelling that the schema may not have. */
const ask = ([example, answer, text], fields) =>
  engine.generate({
    completion: `In: ${example}\nOut:\n${answer}\nIn: ${text}\nOut:\n`,
    maxTokens: 40,
    ...fields,
  });

it.each([
  ['an exponent', ['gap 4e-5', '{"v": 4e-5}', 'gap 7.5e-9'], { ...NUMBER, minimum: 0 }, 7.5e-9],
  ['a duration', ['PT3H5S', '{"v": "PT3H5S"}', 'PT2H20S'], { ...STRING, format: 'duration' }, 'PT2H20S'],
  [
    'bare quotes',
    ['Tap "Send" to go on', '{"v": "Tap "Send" to go on"}', 'Tap "Open" to go on'],
    STRING,
    'Tap "Open" to go on',
  ],
  [
    'a line break',
    ['Dear Ann\nThanks', '{"v": "Dear Ann\nThanks"}', 'Dear Tom\nThanks'],
    STRING,
    'Dear Tom\nThanks',
  ],
  ['a number for a string', ['bus 12', '{"v": 12}', 'bus 731'], STRING, '731'],
  ['a string for a number', ['bus 12', '{"v": "12"}', 'bus 731'], INTEGER, 731],
  ['another case', ['a red car', '{"v": "red"}', 'a green car'], { enum: ['GREY', 'GREEN', 'RED'] }, 'GREEN'],
  [
    'a date in words',
    ['1 May 2020', '{"v": "1 May 2020"}', '9 June 2027'],
    { ...STRING, format: 'date' },
    '2027-06-09',
  ],
  ['a long integer', ['id 55', '{"v": 55}', 'id 9007199254740993'], INTEGER, 9007199254740993n],
])('gets the value that it means, written with %s', async (_, example, schema, v) => {
  expect(await ask(example, { schema: object({ v: schema }) })).toMatchObject({
    value: { v },
    overruled: [],
  });
});

it('keeps optional keys that it writes out of order and on several lines', async () => {
  const example = ['pages 2 to 6', '{\n  "from": 2,\n  "to": 6\n}', 'pages 31 to 58'];
  const { text } = await ask(example, { schema: object({ to: INTEGER, from: INTEGER }, []) });
  expect(text).toBe('{"from": 31, "to": 58}');
});

it('gets the value that it means in YAML', async () => {
  const example = ['Léa, room 007', 'name: Léa\nroom: 007', 'Zoë, room 042'];
  const { value } = await ask(example, { schema: object({ name: STRING, room: STRING }), as: 'yaml' });
  expect(value).toEqual({ name: 'Zoë', room: '042' });
});

it('is reported, and given no piece of its value, where no valid value is right', async () => {
  const fee = ['fee 12.50', '{"v": 12.50}', 'fee -84.25'];
  const positive = { ...NUMBER, minimum: 0 };
  const error = { code: 'value_out_of_range', pointer: '/v', wanted: '-84.25' };
  await expect(ask(fee, { schema: object({ v: positive }) })).rejects.toMatchObject(error);
  expect(await ask(fee, { schema: object({ v: { ...positive, nullable: true } }) })).toMatchObject({
    value: { v: null },
    overruled: [{ pointer: '/v', wanted: '-84.25' }],
  });

  const name = ['Bank of Spain', '{"v": "Bank of Spain"}', 'Royal Society of Chemistry'];
  expect(await ask(name, { schema: object({ v: { ...STRING, maxLength: 20 } }) })).toMatchObject({
    value: { v: 'Royal Society of' },
    overruled: [{ wanted: 'Royal Society of Chemistry' }],
  });
});

it('is reported where it takes a shown member in place of the word in its input', async () => {
  const schema = object({ vendor: STRING, currency: { enum: ['USD', 'EUR', 'GBP'] } });
  const wishes = async (prompt) =>
    (await engine.generate({ prompt, schema })).overruled.map(({ wanted }) => wanted);
  expect(await wishes('Sony invoice, 500 JPY')).toEqual(['JPY']);
  expect(await wishes('Ikea was paid in PLN.')).toEqual(['PLN']);
  expect(await wishes('IBM billed us $90.')).toEqual([]);
});

it('gets an answer that it would give in a sentence', async () => {
  const prompt = 'What is the capital of France?';
  const byRegex = await engine.generate({ prompt, regex: 'Paris|Rome', temperature: 0 });
  expect(byRegex).toMatchObject({ text: 'Paris', overruled: [] });
  const bySchema = await engine.generate({ prompt, schema: { enum: ['Rome', 'Paris'] }, showSchema: false });
  expect(bySchema).toMatchObject({ value: 'Paris', overruled: [] });
});

it('copies from its prompt in fewer passes, and writes the same', async () => {
  const text = 'The parcel left our depot on Monday and should reach your office before the end of the week.';
  const copy = (copyAhead) =>
    ask(['Hello there.', '{"v": "Hello there."}', text], { schema: object({ v: STRING }), copyAhead });
  const [plain, ahead] = [await copy(false), await copy(true)];
  expect(plain.value).toEqual({ v: text });
  expect({ ...ahead, usage: undefined }).toEqual({ ...plain, usage: undefined });
  expect(ahead.usage.forwardPasses).toBeLessThan(0.7 * plain.usage.forwardPasses);
});
