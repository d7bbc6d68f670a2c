import { expect, test } from 'vitest';
import { withReportsOf } from './branch-reports.ts';

const wanting = (pointer: string, more = {}) => ({ pointer, wanted: 'x', probability: 0.9, ...more });

test('a branch answers for the values that it keeps, and not for those that it changes', () => {
  const earlier = {
    value: { kept: null, unsure: 1, changed: 'a' },
    overruled: ['/kept', '/gone', '/changed'].map((pointer) => wanting(pointer)),
    fields: { '/unsure': { confidence: 0.4 }, '/changed': { confidence: 0.1 } },
  };
  const fields = { '/unsure': { confidence: 1 }, '/changed': { confidence: 0.8 } };
  const branch = { value: { ...earlier.value, changed: 'b' }, overruled: [wanting('/gone')], fields };
  expect(withReportsOf(earlier, branch)).toMatchObject({
    overruled: [wanting('/kept'), wanting('/gone')],
    fields: { '/unsure': { confidence: 0.4 }, '/changed': { confidence: 0.8 } },
  });
});

test('so it does for stretches and arguments', () => {
  const overruled = [wanting('', { span: [0, 2] }), wanting('', { span: [3, 5] })];
  expect(withReportsOf({ text: 'ab cd', overruled }, { text: 'ab ef', overruled: [] }).overruled).toEqual([
    overruled[0],
  ]);

  const calling = (name: string, overruled = []) => ({
    toolCalls: [{ name, argumentsText: '{}' }],
    overruled,
  });
  const earlier = calling('f', [wanting('/a', { call: 0 })]);
  expect(['f', 'g'].map((name) => withReportsOf(earlier, calling(name)).overruled.length)).toEqual([1, 0]);
});
