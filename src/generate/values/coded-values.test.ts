import { expect, it } from 'vitest';
import { generateMeaning, meaning } from '../testing/meaning-model.ts';

const objectOf = (properties, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  required,
});
const team = { enum: ['C17', 'C18'], description: 'C17 = bills, C18 = parcels' };
const numbered = { oneOf: ['bills', 'parcels'].map((title, at) => ({ const: at + 1, title })) };

/** Writes `reply`, and asked for a category says the last of bills and parcels that it has written, or else parcels. */
function run(reply: string, fields) {
  const means = (output: string) => {
    const [lead, asked] = output.split(/(?=\{"category)/);
    const category = lead.match(/bills|parcels/g)?.at(-1) ?? 'parcels';
    return output.includes('{"category')
      ? meaning(`{"category": "${category}"}`)(asked ?? lead)
      : meaning(reply)(output);
  };
  return generateMeaning(means, { prompt: 'Route this.', ...fields });
}

it.each([
  ['{"team": "C17"}', { schema: objectOf({ team }) }, '{"team": "C18"}', '/team'],
  ['1', { schema: numbered }, '2', ''],
  [
    'team: C17\nage: 3\n',
    { schema: objectOf({ team, age: { type: 'integer' } }), as: 'yaml' },
    'team: C18\nage: 3',
    '/team',
  ],
])('writes the code of the likeliest meaning, and not %j', async (reply, fields, expected, pointer) => {
  const result = await run(reply, fields);
  expect([result.text.trim(), result.deltas.join(''), result.overruled]).toEqual([expected, result.text, []]);
  expect(result.fields?.[pointer].confidence).toBeGreaterThan(0.9);
});

it('asks for each item after what has been written of it', async () => {
  const schema = { type: 'array', maxItems: 2, items: objectOf({ on: { type: 'string' }, team: numbered }) };
  const { text } = await run('[{"on": "parcels", "team": 2}, {"on": "bills", "team": 2}]', { schema });
  expect(JSON.parse(text).map((item) => item.team)).toEqual([2, 1]);
});

it.each([
  ['a code that the input names', '{"team": "C17"}', { prompt: 'For C17.', schema: objectOf({ team }) }],
  ['a numbered one that it names', '1', { prompt: 'For team 1.', schema: numbered }],
  ['null', '{"team": null}', { schema: objectOf({ team: { anyOf: [team, { type: 'null' }] } }) }],
  [
    'any code where the schema is not shown',
    '{"team": "C17"}',
    { schema: objectOf({ team }), showSchema: false },
  ],
])("keeps the model's own answer if it is %s", async (_, reply, fields) => {
  expect((await run(reply, fields)).text).toBe(reply);
});

it.each([
  ['Route this to C40.', ['C40']],
  ['Route this.', []],
])('lists a code that the list lacks only if it was copied, from %j', async (prompt, wanted) => {
  const { text, overruled } = await run('{"team": "C40"}', { prompt, schema: objectOf({ team }) });
  expect([text, overruled.map((entry) => entry.wanted)]).toEqual(['{"team": "C18"}', wanted]);
});
