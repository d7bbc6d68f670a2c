import { describe, expect, test } from 'vitest';
import { resultColumns } from '../../engine/batch/results-csv.ts';
import { scriptedRoutes } from '../../http/testing/scripted-routes.ts';
import { defaultSettings } from '../run/settings.ts';
import { flagsOf, markOf } from './cells.ts';
import { guessExpected } from './expected.ts';
import { batchJobOf, changeSince, planOf, rowSpecOf } from './job.ts';
import { MAX_SHEET, readSheet } from './sheet.ts';
import { describeBatch } from './status.ts';
import { tracedRows } from './traced-rows.ts';

const properties = { kind: { enum: ['a', 'b'] }, kinds: { type: 'array' }, total: { type: 'number' } };
const source = JSON.stringify({ type: 'object', properties });
const question = {
  constraint: { kind: 'schema', source } as const,
  system: 'Sort it.',
  prompt: 'Text: {Text}',
};
const asking = { question, settings: defaultSettings, model: 'small' };
const plan = await planOf(asking, ['Text', 'Label']);

test('a batch goes on only under the job that began it', () => {
  const job = structuredClone(batchJobOf(asking));
  expect(changeSince(job, asking)).toBeUndefined();
  const changes = [
    { question: { ...question, system: '' } },
    { question: { ...question, constraint: { ...question.constraint, writesYaml: true } } },
    { settings: { ...defaultSettings, seed: 7 } },
    { settings: { ...defaultSettings, triggers: [{ type: 'word', value: '{' }] } },
    { model: 'large' },
  ];
  for (const change of changes) expect(changeSince(job, { ...asking, ...change })).toBeDefined();
});

test('a row opens as the question that it was asked', () => {
  const { question } = rowSpecOf(batchJobOf(asking), plan, { Text: '{Label}', Label: 'a' });
  expect(question).toMatchObject({ system: 'Sort it.', prompt: 'Text: {Label}' });
});

test('a cell is marked by the worst field in it, and by no other', () => {
  const result = {
    input: {},
    status: 'overruled',
    confidence: 0.3,
    overruled: [{ pointer: '/total', wanted: '2499.00', probability: 1 }],
    fields: { '/kind': { confidence: 0.9 }, '/kinds/0': { confidence: 1 }, '/kinds/1': { confidence: 0.3 } },
  };
  const marks = resultColumns([], plan.shape)
    .slice(0, 3)
    .map((column) => markOf(result, column));
  expect(marks).toEqual([
    { look: 'plain', title: 'Confidence: 90%' },
    { look: 'unsure', title: 'Confidence: 30%' },
    { look: 'overruled', title: 'Overruled: the model wanted “2499.00”' },
  ]);
  expect(flagsOf(result, false)).toEqual(['overruled', 'unsure', 'wrong']);
  expect(flagsOf({ ...result, fields: { '/total': { confidence: 0 } } }, true)).toEqual(['overruled']);
});

test.each([
  [{ Id: '1' }, null],
  [{ Label: 'a' }, { kind: 'Label' }],
  [{ Expected: '{"kind": "a"}' }, 'Expected'],
  [
    { Kind: 'a', expected_total: '3' },
    { kind: 'Kind', total: 'expected_total' },
  ],
])('in %j the expected answers are %j', (row, expected) => {
  expect(guessExpected(Object.keys(row), plan.shape, row)).toEqual(expected);
});

describe.each([
  ['Finished', 'ok', 0, {}, undefined],
  ['Finished', 'warning', 0, { overruled: 1 }, undefined],
  ['Finished', 'warning', 0, { 'cut off': 1 }, 'The prompt has changed'],
  ['Out of date', 'info', 0, {}, 'The prompt has changed'],
  ['Unfinished', 'warning', 1, {}, undefined],
])('status %#', (title, tone, left, flagged, change) => {
  test(`is "${title}", with the tone ${tone}`, () => {
    const batch = { tally: { done: 2, flagged }, left };
    expect(describeBatch(batch, { phase: 'idle' }, { change })).toMatchObject({ title, tone });
  });
});

test('each row comes with its own tokens, and one that was never asked with none', async () => {
  const { engine } = scriptedRoutes('yes');
  const regex = { ...question, constraint: { kind: 'regex', source: 'yes|no' } as const };
  const plan = await planOf({ ...asking, question: regex }, ['Text']);
  const seen = [];
  const rows = [{ Text: 'a' }, { Text: '' }, { Text: 'abc' }];
  for await (const { result, reply } of tracedRows(engine, plan, rows, new AbortController().signal))
    seen.push([result.status, reply?.steps.length, reply?.result?.usage.promptTokens]);
  const [[, stepCount, promptTokens]] = seen;
  expect(stepCount).toBeGreaterThan(0);
  expect(seen).toEqual([
    ['ok', stepCount, promptTokens],
    ['failed', undefined, undefined],
    ['ok', stepCount, promptTokens + 2],
  ]);
});

test('a file over the limit is refused unread', async () => {
  await expect(readSheet({ size: MAX_SHEET.bytes + 1 })).rejects.toThrow('limit of 50 MB');
});
