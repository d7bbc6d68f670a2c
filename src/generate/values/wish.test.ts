import { expect, it } from 'vitest';
import { toyModel } from '../testing/toy-model.ts';
import { Ledger } from './ledger.ts';
import { blockedWish } from './wish.ts';

const { jobFor, encode } = toyModel(['"-']);
const [QUOTE, MINUS, QUOTED_MINUS] = ['"', '-', '"-'].map((text) => encode(text)[0]);

it.each([
  ['-12 at 6', 0.26, MINUS],
  ['-12 at 6', 0.15, QUOTE],
  ['-12 at dawn', 0.15, MINUS],
  ['gate B-12', 0.15, QUOTE],
])('after %j, takes two spellings of a minus at %f each for the wish %s', (prompt, probability, wish) => {
  const job = jobFor({ prompt, schema: { type: 'integer', minimum: 0 }, temperature: 0 });
  const ledger = new Ledger(job.start.matcher.setting, job.start.matcher.position, job.values);
  const signs = [MINUS, QUOTED_MINUS].map((token) => ({ token, probability }));
  const rivals = [{ token: QUOTE, probability: 0.4 }, ...signs];
  const weighing = { favourite: QUOTE, isBlocked: true, removed: 0.95, rivals, shares: new Map() };
  expect(blockedWish(job, weighing, ledger.end)).toBe(wish);
});
