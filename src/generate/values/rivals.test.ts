import { expect, it, vi } from 'vitest';
import { toyModel } from '../testing/toy-model.ts';
import { Ledger } from './ledger.ts';
import { Rivals } from './rivals.ts';

const { jobFor, encode, vocabulary } = toyModel([' C', ' E', ' -']);
const CODES = { enum: ['USD', 'EUR'] };

/** `bare` is what the model writes when it is shown no schema, or undefined if it is shown none anyway. */
async function meant({
  prompt,
  probability = 0.06,
  bare,
  schema = CODES,
  as,
  start = '"',
  tokens = 'CE',
  wish,
}) {
  const job = jobFor({ prompt, schema, as });
  job.barePrompt = () => (bare === undefined ? undefined : [0]);
  const logits = new Float32Array(vocabulary.size);
  logits[encode(bare ?? 'x')[0]] = 12;
  const [token, favourite] = encode(tokens);
  const weighing = { rivals: [{ token, probability }], shares: new Map([[favourite, 1]]) };
  const { end } = new Ledger(job.start.matcher.setting, job.start.matcher.position, job.values);
  const rivals = new Rivals(job, { readUnder: async () => logits });
  return (await rivals.meant(weighing, end.after(start), [], wish && encode(wish)[0]))?.[0] === token;
}

const YAML = {
  as: 'yaml',
  schema: { properties: { k: CODES }, type: 'object' },
  start: 'k:',
  tokens: ' C E',
};
const NEGATIVE = { schema: { type: 'integer', minimum: 0 }, start: '', tokens: '-5', bare: '-' };
const AFTER_KEY = {
  schema: { properties: { k: NEGATIVE.schema }, type: 'object' },
  start: '{"k":',
  tokens: ' - ',
};

it.each([
  { prompt: '80 CHF', bare: 'C' },
  { prompt: 'Extract from 80 chf', bare: 'c' },
  { prompt: '80 CHF', probability: 0.3 },
  { prompt: '80 CHF', bare: 'C', probability: 0.001 },
  { prompt: '80 CHF', bare: ' C', wish: '"', ...YAML },
  { prompt: '80 CHF', bare: ' C', ...YAML },
  { prompt: '-59 at 6', ...NEGATIVE },
  { prompt: '-59 at 6', bare: ' -', ...AFTER_KEY },
])('takes a blocked runner-up for what the model means in %j', async (fields) => {
  expect(await meant(fields)).toBe(true);
});

it.each([
  { prompt: '80 in Cork', bare: 'E' },
  { prompt: '80 chf', bare: 'c', tokens: 'cE', probability: 0.01 },
  { prompt: '80 CHF', bare: 'E', probability: 0.01 },
  { prompt: '80 CHF', bare: ' C', wish: 'x', ...YAML },
  { prompt: '80 CHF' },
  { prompt: '80 francs', bare: 'C' },
  { prompt: '80 CHF or 3 eur', bare: 'C' },
  { prompt: '80 aCHF', bare: 'C' },
  { prompt: 'gate B-59', ...NEGATIVE },
  { prompt: '-59 at 6', bare: ' ', ...AFTER_KEY },
  { prompt: '-59 at 6', probability: 0.3, ...AFTER_KEY },
])('leaves the choice to the mask in %j', async (fields) => {
  expect(await meant(fields)).toBe(false);
});

/** The input says UAH, and the model's favourite is E, before U. Neither is blocked. */
function meantOfUah(schema, readUnder) {
  const job = jobFor({ prompt: '80 UAH', schema });
  job.barePrompt = () => [0];
  const weighing = {
    rivals: [],
    shares: new Map([
      [encode('E')[0], 0.9],
      [encode('U')[0], 0.1],
    ]),
  };
  const { end } = new Ledger(job.start.matcher.setting, job.start.matcher.position, job.values);
  return new Rivals(job, { readUnder }).meant(weighing, end.after('"'), []);
}

it.each([
  ['A', 'UA'],
  ['S', undefined],
])(
  'follows a code past the letter that it shares with a member, where the model goes on with %s',
  async (second, wanted) => {
    const readUnder = async (_, output) =>
      new Float32Array(vocabulary.size).with(encode(output.length ? second : 'U')[0], 12);
    expect(await meantOfUah(CODES, readUnder)).toEqual(wanted && encode(wanted));
  },
);

it('asks for no second opinion about a string that could hold the code', async () => {
  const readUnder = vi.fn();
  expect(await meantOfUah({ type: 'string' }, readUnder)).toBeUndefined();
  expect(readUnder).not.toHaveBeenCalled();
});
