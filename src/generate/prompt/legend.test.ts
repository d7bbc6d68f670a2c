import { expect, it } from 'vitest';
import { codesAmong, meaningsOf } from './codes.ts';
import { readLegend } from './legend.ts';

it.each([
  ['The team. A = billing, B = late, lost parcels', 'The team.'],
  ['The team: A=billing; B=late, lost parcels. Pick one.', 'The team'],
  ['The team (A: billing, B: late, lost parcels)', 'The team'],
  ['Teams: - "A": "billing" - "B": "late, lost parcels"', 'Teams'],
  ['B - late, lost parcels | A - billing', ''],
  ['(A) billing (B) late, lost parcels', ''],
  ['A. billing B. late, lost parcels', ''],
  ['A (billing) or B (late, lost parcels).', ''],
  ['`A` -> billing, `B` -> late, lost parcels', ''],
  ['The team. Use A for billing and B for late, lost parcels.', 'The team.'],
  ['A means billing. B means late, lost parcels.', ''],
])('reads the legend in %s', (text, rest) => {
  expect(readLegend(text, ['A', 'B'])).toEqual({ descriptions: ['billing', 'late, lost parcels'], rest });
});

it.each([
  'A = billing',
  'A = billing, B = parcels, A = refunds',
  'A is better than B, and B is cheap',
  'billing (A), parcels (B)',
  'A or B: the team',
])('finds none in %s', (text) => {
  expect(readLegend(text, ['A', 'B'])).toBeUndefined();
});

it('tells a number that is a label from one in a description', () => {
  expect(readLegend('1 = within 2 days, 2 = within 1.5 weeks', ['1', '2', 'other'])?.descriptions).toEqual([
    'within 2 days',
    'within 1.5 weeks',
    '',
  ]);
});

it('tells codes from words', () => {
  const codes = ['B', '7', 'C17', 'XKQ', 'TKT-004', 'x7b'];
  expect(codesAmong([...codes, 'yes', 'dry', 'refund', 'late_2_days', '退款'])).toEqual(codes);
  expect(codesAmong(['label_a', 'label_b'])).toHaveLength(2);
  expect(codesAmong(['card_lost', 'card_fee'])).toEqual([]);
});

it.each([
  [{ A: 'bills', B: 'parcels', other: '' }, ['bills', 'parcels', 'other']],
  [{ A: 'bills', B: '' }, undefined],
  [{ A: 'bills', B: 'bills' }, undefined],
  [{ yes: 'it is spam', no: 'it is wanted' }, undefined],
])('gives the meanings of %j', (labels, meanings) => {
  const choices = Object.entries(labels).map(([label, description]) => ({ label, description }));
  expect(meaningsOf(choices)).toEqual(meanings);
});
