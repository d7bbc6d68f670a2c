import { expect, it } from 'vitest';
import { generateMeaning, meaning } from '../testing/meaning-model.ts';

const text = { type: 'string' };
const TRIP = '{"city": "Oslo", "hotel": "Ritz", "when": "Monday"}';
const WHOLE = JSON.parse(TRIP);
const IN_HOTEL = /hotel": "R?$/;

function run({
  reply = TRIP,
  task = 'extract',
  hotel = text as object,
  required = [] as string[],
  doubted = IN_HOTEL,
  ...fields
}) {
  const schema = { type: 'object', properties: { city: text, hotel, when: text }, required };
  const means = (output: string) =>
    meaning(output.startsWith('{"task') ? `{"task": "${task}"}` : reply)(output);
  return generateMeaning(means, { prompt: 'To oslo on Monday.', schema, ...fields }, doubted);
}

it('leaves out an unsure value that the input lacks, and never streams it', async () => {
  const { text, deltas, overruled, warnings } = await run({});
  expect(warnings).toMatchObject([
    { code: 'guess_left_out', message: expect.stringContaining('"Ritz" for /hotel') },
  ]);
  expect([text, deltas.join(''), overruled]).toEqual(['{"city": "Oslo", "when": "Monday"}', text, []]);
});

it('does so in YAML', async () => {
  const { text } = await run({
    as: 'yaml',
    reply: 'city: Oslo\nhotel: Ritz\nwhen: Monday\n',
    doubted: /hotel: R?$/,
  });
  expect(text.trim()).toBe('city: Oslo\nwhen: Monday');
});

it('writes null where the key is required', async () => {
  const { text } = await run({ hotel: { type: ['string', 'null'] }, required: ['hotel'] });
  expect(JSON.parse(text)).toEqual({ ...WHOLE, hotel: null });
});

it.each([
  ['the model is sure', { doubted: /never/ }],
  ['the input has it', { prompt: 'To the RITZ in Oslo.' }],
  ['the task is to invent', { task: 'generate' }],
  ['it is required', { required: ['hotel'] }],
  ['it is one of a list', { hotel: { enum: ['Ritz', 'Rex', 'Savoy'] } }],
  ["it is the model's own writing", { reply: TRIP.replace('Ritz', 'Rooms are hard to find there') }],
])('keeps a value where %s', async (_, fields) => {
  expect((await run(fields)).text).toBe('reply' in fields ? fields.reply : TRIP);
});
