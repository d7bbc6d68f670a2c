import { expect, test } from 'vitest';
import type { Constraint } from '../constraint.ts';
import { explainChecks } from './explain-checks.ts';

const source = `
properties:
  id: {type: string}
  lines: {items: {properties: {price: {type: number}, id: {type: string}}}}
required: [id]`;
const tools =
  '[{"type": "function", "function": {"name": "f", "parameters": {"properties": {"a": {}, "b": {}}}}}]';

async function reformatted(constraint: Constraint, text: string) {
  const [judgement] = await explainChecks.verdicts(constraint, [text]);
  return 'reformatted' in judgement ? judgement.reformatted : undefined;
}

test.each([
  ['\ufeff{\r\n\t"id": "a,  b:c"\r\n}\r\n', '{"id": "a,  b:c"}'],
  ['{"id":"a","lines":[ ]}', '{"id": "a", "lines": []}'],
  [
    '{"lines": [{"id": "b", "price": 1.50}], "id": "a"}',
    '{"id": "a", "lines": [{"price": 1.50, "id": "b"}]}',
  ],
  ['{\n"id": 5}', '{"id": 5}'],
  ['{"id": 5}', undefined],
  ['{"id": 5,\n"lines": []}', undefined],
  ['{\n"id": "a",}', undefined],
  ['{\n"id": "a"', undefined],
])('%j is reformatted as %j', async (text, expected) => {
  expect(await reformatted({ kind: 'schema', source }, text)).toBe(expected);
});

test('a call is reformatted, and an answer in YAML is not', async () => {
  expect(await reformatted({ kind: 'tools', source: tools }, '{"arguments":{"b":1,"a":2},"name":"f"}')).toBe(
    '{"name": "f", "arguments": {"a": 2, "b": 1}}',
  );
  const yaml = { kind: 'schema', source: 'const: {id: a}', writesYaml: true } as const;
  expect(await reformatted(yaml, '{"id":"a"}')).toBeUndefined();
});
