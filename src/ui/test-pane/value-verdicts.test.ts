import { expect, onTestFinished, test, vi } from 'vitest';
import { ValueJudge } from '../../grammar/explain/schema/value-judge.ts';
import { explainChecks } from './explain-checks.ts';
import { describe } from './results.ts';

const VALID = 'Match. The value is valid';
const object = (properties, more = {}) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  ...more,
});
const [STRING, INTEGER] = [{ type: 'string' }, { type: 'integer' }];
const BOOK = object({
  id: INTEGER,
  name: { enum: ['Dune', 'Café'] },
  author: object({ name: STRING, id: { ...INTEGER, minimum: 0 } }),
});

async function said(constraint, text) {
  const [judgement] = await explainChecks.verdicts(constraint, [text]);
  return describe(judgement, text).join('');
}
const under = (schema, more = {}) => ({ kind: 'schema', source: JSON.stringify(schema), ...more });

test.each([
  [BOOK, '{"id":1,"name":"Dune","author":{"name":"Herbert","id":7}}'],
  [
    BOOK,
    '\n{\n\t"author": {"id": 7.0, "name": ""},\r\n "n\\u0061me": "Caf\\u00e9", "id": 1e2, "more": []\n}\n',
  ],
  [{ type: 'number', minimum: 0, multipleOf: 1e-6 }, '1e-05'],
  [{ const: 0 }, '-0.000'],
  [{ ...INTEGER, maximum: 5 }, `${' '.repeat(100)}50E-1`],
  [{ type: 'object', properties: { a: INTEGER } }, '{"a": "x", "a": 1}'],
])('under %j, %j is valid', async (schema, text) => {
  expect(await said(under(schema), text)).toBe(VALID);
});

const tagged = (kind, size) => object({ kind: { const: kind }, size });

test.each([
  [BOOK, '{"id":1,"name":"Dune","author":{"name":"H","id":-7}}', '`/author/id` breaks `minimum: 0`'],
  [BOOK, '{"name":"Dune","author":{"name":"H","id":7}}', 'The value lacks `id`, which is `required`'],
  [BOOK, '{"id":1.5,"name":"Dune","author":{"name":"H","id":7}}', '`/id` breaks `type: "integer"`'],
  [
    object({ a: INTEGER }, { additionalProperties: false }),
    '{"a":1,"b/c":2}',
    '`/b~1c` is ruled out by `additionalProperties: false`',
  ],
  [
    { items: { $ref: '#/$defs/d' }, $defs: { d: { format: 'date' } } },
    '["2026-02-28", "2026-02-30"]',
    '`/1` breaks `format: "date"`',
  ],
  [{ uniqueItems: true }, '[1, 1.0]', 'The value breaks `uniqueItems: true`'],
  [{ anyOf: [{ ...STRING, maxLength: 2 }, { type: 'null' }] }, '"abc"', 'The value breaks `maxLength: 2`'],
  [
    { oneOf: [tagged('dot', STRING), tagged('bar', INTEGER)] },
    '{"kind":"bar","size":"9"}',
    '`/size` breaks `type: "integer"`',
  ],
  [{ anyOf: [STRING, INTEGER] }, '[]', 'The value fits no branch of `anyOf`'],
  [{ oneOf: [{ type: 'number' }, { minimum: 1 }] }, '2', 'The value fits more than one branch of `oneOf`'],
  [{ if: INTEGER, then: { maximum: 3 } }, '4', 'The value breaks `maximum: 3`'],
  [{ not: INTEGER }, '4', 'The value breaks `not`'],
])('under %j, %s is not valid: %s', async (schema, text, fault) => {
  expect(await said(under(schema), text)).toBe(`Not valid. ${fault}.`);
});

test('YAML is judged by its value too', async () => {
  const yaml = under(BOOK, { writesYaml: true });
  expect(await said(yaml, "author: {id: 7, name: 'H'}\n\nname:    Dune # a novel\nid: 1\n")).toBe(VALID);
  const [judgement] = await explainChecks.verdicts(yaml, ['id: x\nname: Dune\nauthor: {id: 7, name: H}']);
  expect(judgement).toMatchObject({ outcome: 'invalid', pointer: '/id' });
});

test.each([
  ['json', '{\n  "arguments": {"n": 2.0},\n  "name": "f"\n}', VALID],
  ['json', '{"name":"f","arguments":{"n":"2"}}', 'Not valid. `/n` breaks `type: "integer"`.'],
  ['json', '{"name":"g","arguments":{"n":2}}', 'Rejected at column 10. Expected `f`'],
  ['hermes', '<tool_call>\n{"name": "f", "arguments": {\n"n": 2e0}}\n</tool_call>', VALID],
  [
    'hermes',
    '<tool_call>\n{"name": "f", "arguments": {"n": 2}}\n</tool_call>!',
    expect.stringMatching(/^Rejected at line 3/),
  ],
])('a %s call %j is judged by its arguments', async (toolFormat, text, verdict) => {
  const source = JSON.stringify([
    { type: 'function', function: { name: 'f', parameters: object({ n: INTEGER }) } },
  ]);
  expect(await said({ kind: 'tools', source, toolFormat }, text)).toEqual(verdict);
});

test.each([
  [under({ ...STRING, pattern: '^\\d+$' }), '"', 'a digit'],
  [under({ ...STRING, pattern: '^[@$!%*?&]$' }), '"', 'one of [!$%&*?@]'],
  [under({ enum: ['é/x', 'a"b'] }), '"', '`a\\"b"` or `é/x"`'],
  [under(BOOK), '{\n  "id": 1,\n  "name": "D', '`une"`'],
  [{ kind: 'regex', source: '[a-f@$!%*?&]' }, '', 'one of [a-f!$%&*?@]'],
])('under %j, what may follow %j is readable', async (constraint, text, expected) => {
  expect(await said(constraint, text)).toBe(`Valid so far. Next: ${expected}`);
});

test.each([
  [under(object({ year: INTEGER })), '{"year": "x"}'],
  [
    { kind: 'tools', source: JSON.stringify([{ name: 'f', parameters: object({ year: INTEGER }) }]) },
    '{"name": "f", "arguments": {"year": "x"}}',
  ],
])('one judge serves every move of the caret under %j', async (constraint, text) => {
  const faultOf = vi.spyOn(ValueJudge.prototype, 'faultOf');
  onTestFinished(() => faultOf.mockRestore());
  for (const caret of [1, 2, 3]) await explainChecks.pathAt({ ...constraint }, text, caret);
  expect(faultOf).toHaveBeenCalledTimes(3);
  expect(new Set(faultOf.mock.contexts).size).toBe(1);
});
