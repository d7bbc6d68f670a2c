import { expect, test } from 'vitest';
import { explainChecks } from '../test-pane/explain-checks.ts';
import { describeFit } from './fit.ts';

const checker = { call: (name, ...given) => explainChecks[name](...given) };
const parameters = {
  type: 'object',
  properties: { a: { type: 'integer' }, b: { type: 'string' } },
  required: ['a', 'b'],
};
const schema = { kind: 'schema', source: JSON.stringify(parameters) };
const tools = { kind: 'tools', source: JSON.stringify([{ name: 'f', parameters }]) };
const blocked = { blockedIndex: 0, modelToolFormat: 'hermes' };

test.each([
  [schema, '{\n  "b": "x",\n  "a": 1\n}\n', undefined, { tone: 'ok' }],
  [
    schema,
    'Here:\n```json\n{"b": "x", "a": 1}\n```',
    undefined,
    { title: 'The free answer holds a valid value' },
  ],
  [
    schema,
    '{\n  "b": "x"\n}',
    undefined,
    { tone: 'error', detail: 'The value lacks `a`, which is `required`.' },
  ],
  [
    tools,
    '<tool_call>\n{"name": "f", "arguments": {\n"b": "x",\n"a": 1}}\n</tool_call>',
    blocked,
    { tone: 'ok' },
  ],
])('%#: a free answer is judged by its value', async (constraint, text, fit, status) => {
  const state = { phase: 'finished', result: { text, finishReason: 'stop' }, fit };
  expect(await describeFit(checker, { question: { constraint } }, state)).toMatchObject(status);
});
