import { expect, test } from 'vitest';
import { edited } from '../../grammar/frontends/gbnf/editing/edit.ts';
import { Grammar } from '../../grammar/index.ts';
import { fieldsOf, type Constraint } from '../constraint.ts';
import { checks } from './checks.ts';
import { compiled } from './compiled.ts';

const TOOLS = `- type: function
  function:
    name: weather
    parameters:
      type: object
      properties:
        city: { enum: [Oslo, Rome] }
      required: [city]
`;

async function marks(constraint: Constraint) {
  const { diagnostics } = await checks.check(constraint);
  return diagnostics.map(({ severity, from, to }) => [severity, constraint.source.slice(from, to)]);
}

async function exported(constraint: Constraint) {
  const result = await checks.toGbnf(constraint);
  return Grammar.fromGbnf('gbnf' in result ? result.gbnf : expect.unreachable(result.refusal));
}

test.each([
  ['schema', '{"title": "🐴", "minLength": -1}', '"minLength"'],
  ['schema', '{"type": string}', 'string'],
  ['schema', '{"enum": [1,\n]}', ','],
  ['schema', 'title: 🐴\nproperties:\n  a/b:\n    minLength: -1', 'minLength'],
  ['schema', '', ''],
  ['regex', '(🐴|b)\\1', '\\1'],
  [
    'tools',
    '[{"function": {"name": "a"}}, {"function": {"name": "b", "parameters": {"$ref": "#/x"}}}]',
    '"$ref"',
  ],
  ['tools', '[{"function": {"name": "a"}}, 7]', '7'],
  ['tools', '[{"function": {}}]', '"function"'],
  ['tools', '[]', '[]'],
  ['tools', 'null', 'null'],
  ['tools', '{"tools": []}', '{"tools": []}'],
  ['tools', '[{"function" 1}]', '1'],
  ['tools', TOOLS.replace('enum: [Oslo, Rome]', 'maxLength: many'), 'maxLength'],
] as const)('the fault of the %s %j is marked where it was written', async (kind, source, marked) => {
  expect(await marks({ kind, source })).toEqual([['error', marked]]);
});

test('a fault in the second of two like tools points into the second', async () => {
  const { diagnostics } = await checks.check({ kind: 'tools', source: TOOLS + TOOLS });
  expect(diagnostics).toMatchObject([{ line: 11, column: 5 }]);
});

test.each([
  ['schema', '{"type": "string", "formatMinimum": "a"}', '"formatMinimum"'],
  ['tools', TOOLS.replace('enum: [Oslo, Rome]', 'formatMinimum: a'), 'formatMinimum'],
] as const)('what cannot be enforced in %s becomes a warning on request', async (kind, source, marked) => {
  expect(await marks({ kind, source })).toEqual([['error', marked]]);
  expect(await marks({ kind, source, ignoresUnsupported: true })).toEqual([['warning', marked]]);
});

test('tools are shown in the json format unless another is picked', async () => {
  const tools = { kind: 'tools', source: TOOLS } as const;
  expect(await checks.check(tools)).toMatchObject({ diagnostics: [], size: '1 tool' });
  const json = await exported(tools);
  expect(json.accepts('{"name": "weather", "arguments": {"city": "Oslo"}}')).toBe(true);
  expect(json.accepts('{"name": "weather", "arguments": {"city": "Bonn"}}')).toBe(false);
  const tagged = await exported({ ...tools, toolFormat: 'llama3.1' });
  expect(tagged.accepts('<function=weather>{"city": "Oslo"}</function>')).toBe(true);
  expect(await fieldsOf(tools)).toMatchObject({ tools: [{ function: { name: 'weather' } }] });
});

test('a schema’s answer is YAML on request, however the schema is written', async () => {
  const schema = { kind: 'schema', source: 'type: object\nproperties: { id: { const: 1 } }' } as const;
  expect((await exported(schema)).accepts('{"id": 1}')).toBe(true);
  expect((await exported({ ...schema, writesYaml: true })).accepts('id: 1')).toBe(true);
  expect(await fieldsOf({ ...schema, writesYaml: true })).toMatchObject({ as: 'yaml' });
});

test('what has no GBNF is refused with its cause', async () => {
  const source =
    '{"type": "array", "items": {"type": "integer", "minimum": 1, "maximum": 40}, "uniqueItems": true}';
  expect(await checks.toGbnf({ kind: 'schema', source })).toEqual({
    refusal: expect.stringContaining('GBNF'),
  });
});

test('an export that needs memory names the field and the way round, and no line that YAML lacks', async () => {
  const source = 'properties:\n  tags: {items: {type: string}, uniqueItems: true}';
  expect(await checks.toGbnf({ kind: 'schema', source })).toEqual({
    refusal: expect.stringMatching(/^`uniqueItems` at #\/properties\/tags.*tick “Ignore/),
  });
  expect(await checks.toGbnf({ kind: 'schema', source, ignoresUnsupported: true })).toHaveProperty('gbnf');
});

test('one text is compiled once', () => {
  const constraint = { kind: 'gbnf', source: 'root ::= "a"' } as const;
  expect(compiled(constraint)).toBe(compiled({ ...constraint }));
});

test('a space at the edge of a regex is marked', async () => {
  expect(await marks({ kind: 'regex', source: 'a b ' })).toEqual([['warning', ' ']]);
});

test.each([
  ['/a+/', 'a+'],
  ['/^[a/]\\/$/gi', '(?i)^[a/]\\/$'],
  ['/\\p{L}/u\n', '(?u)\\p{L}'],
  ['^a$\n', '^a$'],
  ['\n \na  \n\n', 'a'],
])('the pasted regex %j is fixed to %j', async (pasted, meant) => {
  let source = pasted;
  for (let round = 0; round < 4; round++) {
    const { diagnostics } = await checks.check({ kind: 'regex', source });
    source = edited(source, diagnostics.find(({ fixes }) => fixes)?.fixes?.[0].edits ?? []);
  }
  expect(source).toBe(meant);
  expect(await marks({ kind: 'regex', source })).toEqual([]);
});

test.each(['/api/\\d+/', '/usr/bin', '\\/a\\/', 'a\nb', 'a\\n', '(?x) a\n'])(
  'the regex %j has no slip',
  async (source) => {
    expect(await marks({ kind: 'regex', source })).toEqual([]);
  },
);

test('a comment that is never closed is marked up to the end of the text', async () => {
  const { diagnostics } = await checks.check({ kind: 'schema', source: '{/*' });
  expect(diagnostics).toMatchObject([{ from: 1, to: 3 }]);
});
