import { expect, test } from 'vitest';
import { jobOf } from './run-spec.ts';
import { defaultSettings } from './settings.ts';
import { describeRun } from './status.ts';

const question = { constraint: { kind: 'gbnf', source: 'root ::= "a"' }, system: '', prompt: 'Hi' } as const;
const edited = { ...question, constraint: { kind: 'gbnf', source: 'root ::= "b"' } } as const;
const usage = { promptTokens: 30, outputTokens: 4, forwardPasses: 4 };
const job = jobOf(question, defaultSettings);
const lazy = jobOf(question, { ...defaultSettings, triggers: [{ type: 'word', value: 'a' }] });
const finished = (change = {}, maxTokens?: number) => ({
  phase: 'finished',
  result: { text: 'a', finishReason: 'stop', usage, warnings: [], overruled: [], ...change },
  maxTokens,
});
const overruled = [{ pointer: '/total', wanted: '2499.00', probability: 0.9 }];
const cut = { finishReason: 'length' };

test.each([
  ['Complete', 'ok', job, finished()],
  ['Out of date', 'info', jobOf(edited, defaultSettings), finished()],
  ['Out of date', 'info', jobOf({ ...question, prompt: 'Ho' }, defaultSettings), finished()],
  ['Unconstrained', 'info', jobOf(question, { ...defaultSettings, unconstrained: true }), finished()],
  ['No trigger fired', 'info', lazy, finished({ steps: [{ special: 'end', phase: 'free' }] })],
  ['Cut off', 'warning', job, finished(cut)],
  ['Cut off', 'warning', jobOf(edited, defaultSettings), finished(cut)],
  ['Partly enforced', 'warning', job, finished({ warnings: [{ code: 'keyword_ignored' }] })],
  ['Overruled', 'warning', job, finished({ overruled })],
  ['Overruled', 'warning', jobOf(edited, defaultSettings), finished({ overruled })],
  ['Overruled', 'warning', job, finished({ overruled, warnings: [{ code: 'keyword_ignored' }] })],
  ['Out of range', 'error', job, { phase: 'failed', code: 'value_out_of_range' }],
  ['Cut short', 'warning', job, finished({ ...cut, steered: true })],
  ['Stopped', 'warning', job, { phase: 'stopped' }],
  ['Grammar refused', 'error', job, { phase: 'refused', message: 'No root.' }],
  ['Ready', 'idle', jobOf(edited, defaultSettings), { phase: 'refused', message: 'No root.' }],
])('"%s" has the tone %s', (title, tone, job, state) => {
  expect(describeRun({ job, state }, question)).toMatchObject({ title, tone });
});

test('a cut-off answer names the limit that it met', () => {
  const detail = (limit?: number) => describeRun({ job, state: finished(cut, limit) }, question).detail;
  expect(detail(4)).toContain('limit of 4 tokens');
  expect(detail(5)).toContain('context');
  expect(detail()).toContain('context');
});
