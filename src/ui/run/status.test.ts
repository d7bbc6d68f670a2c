import { expect, test } from 'vitest';
import type { RunState } from './run-state.ts';
import { describeRun } from './status.ts';

const constraint = { kind: 'gbnf', source: 'root ::= "a"' } as const;
const edited = { kind: 'gbnf', source: 'root ::= "b"' } as const;
const usage = { promptTokens: 30, outputTokens: 4, forwardPasses: 4 };
const whole = { text: 'a', finishReason: 'stop', usage, warnings: [] } as const;
const cut = { ...whole, finishReason: 'length' } as const;

test.each<[string, string, RunState]>([
  ['Complete', 'ok', { phase: 'finished', result: whole, constraint }],
  ['Out of date', 'info', { phase: 'finished', result: whole, constraint: edited }],
  ['Unconstrained', 'info', { phase: 'finished', result: whole }],
  ['Cut off', 'warning', { phase: 'finished', result: cut, constraint }],
  [
    'Partly enforced',
    'warning',
    { phase: 'finished', result: { ...whole, warnings: [{ code: 'keyword_ignored' }] }, constraint },
  ],
  ['Cut short', 'warning', { phase: 'finished', result: { ...cut, steered: true }, constraint }],
  ['Stopped', 'warning', { phase: 'stopped' }],
  ['Grammar refused', 'error', { phase: 'refused', message: 'No root.', constraint }],
  ['Ready', 'idle', { phase: 'refused', message: 'No root.', constraint: edited }],
])('"%s" has the tone %s', (title, tone, state) => {
  expect(describeRun(state, constraint)).toMatchObject({ title, tone });
});

test('a cut-off answer names the limit that it met', () => {
  const detail = (maxTokens?: number) =>
    describeRun({ phase: 'finished', result: cut, constraint, maxTokens }, constraint).detail;
  expect(detail(4)).toContain('limit of 4 tokens');
  expect(detail(5)).toContain('context');
  expect(detail()).toContain('context');
});
