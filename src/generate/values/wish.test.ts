import { expect, it } from 'vitest';
import { toyModel } from '../testing/toy-model.ts';
import { Ledger } from './ledger.ts';
import { blockedWish } from './wish.ts';

const { jobFor, encode } = toyModel([]);
const [J, U] = encode('JU');

it.each([
  ['500 JPY', 0.3, J],
  ['500 JPY', 0.1, undefined],
  ['500 yen', 0.3, undefined],
  ['500 JPY or 3 usd', 0.3, undefined],
  ['500 aJPY', 0.3, undefined],
])('after %j, takes a blocked runner-up of %f for the wish %s', (prompt, probability, wish) => {
  const job = jobFor({ prompt, schema: { enum: ['USD', 'EUR'] }, temperature: 0 });
  const ledger = new Ledger(job.start.matcher.setting, job.start.matcher.position, job.values);
  const rival = { token: J, probability };
  const weighing = { favourite: U, isBlocked: false, removed: probability, rival, shares: new Map([[U, 1]]) };
  expect(blockedWish(job, weighing, ledger.end.after('"'))).toBe(wish);
});
