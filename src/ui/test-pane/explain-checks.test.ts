import { describe, expect, test } from 'vitest';
import type { DiagramShape } from '../../grammar/explain/diagram-types.ts';
import type { PathStep } from '../../grammar/explain/types.ts';
import { TOOL_FORMAT_NAMES } from '../../grammar/frontends/tools/formats/index.ts';
import type { Constraint } from '../constraint.ts';
import { explainChecks } from './explain-checks.ts';

const { diagram, explainAt, pathAt, sample, verdicts } = explainChecks;

const gbnf = (source: string): Constraint => ({ kind: 'gbnf', source });
const regex = (source: string): Constraint => ({ kind: 'regex', source });
const schema = (value: object): Constraint => ({ kind: 'schema', source: JSON.stringify(value) });
const names = (path: PathStep[]) => path.map(({ name }) => name).join(' ');

/** The path at the `‸` in a text, and the source of its innermost span. */
async function traced(constraint: Constraint, marked: string) {
  const path = await pathAt(constraint, marked.replace('‸', ''), marked.indexOf('‸'));
  const span = path.at(-1)?.span;
  return [names(path), span && constraint.source.slice(span.from, span.to)];
}

const PET = {
  type: 'object',
  properties: {
    name: { type: 'string', maxLength: 9 },
    tags: { type: 'array', items: { $ref: '#/$defs/tag' }, maxItems: 3 },
    owner: { type: 'object', properties: { age: { type: 'integer', minimum: 0 } }, required: ['age'] },
  },
  required: ['name'],
  $defs: { tag: { enum: ['old', 'new'] } },
};
const TOOLS: Constraint = {
  kind: 'tools',
  source: JSON.stringify([
    { type: 'function', function: { name: 'now' } },
    {
      type: 'function',
      function: {
        name: 'weather',
        parameters: { type: 'object', properties: { city: { enum: ['Oslo'] } }, required: ['city'] },
      },
    },
  ]),
};

describe('paths', () => {
  const dates = gbnf(
    'root ::= count | born\ncount ::= [0-9]+\nborn ::= year "-" [01]\nyear ::= [\\x30-9]{4}',
  );
  const sums = gbnf('root ::= sum\nsum ::= sum "+" term | term\nterm ::= [0-9] | "(" sum ")"');
  const pet = schema(PET);
  const shapes = schema({
    anyOf: [
      { properties: { kind: { const: 'dot' }, size: { type: 'integer' } }, type: 'object' },
      { properties: { kind: { const: 'bar' }, size: { type: 'integer', maximum: 5 } }, type: 'object' },
    ],
  });
  const yaml: Constraint = {
    kind: 'schema',
    source: 'type: array\nitems:\n  type: string\n  format: date\n',
  };

  test.each([
    [dates, '1‸815', 'root count', '[0-9]'],
    [dates, '1‸815-1', 'root born year', '[\\x30-9]'],
    [dates, '1815-‸', 'root born', '[01]'],
    [dates, '1815-1‸', 'root born', '[01]'],
    [dates, '1815-‸x', 'root born', '[01]'],
    [dates, 'x1‸', '', undefined],
    [sums, '‸1+2+3', 'root sum term', '[0-9]'],
    [sums, '1+(2‸+', 'root sum term sum', '"+"'],
    [gbnf('root ::= <a> "b"'), '<‸a>b', 'root', '<a>'],
    [regex('(?<year>\\d{4})-(0[1-9]|1[0-2])'), '20‸24-11', 'regex year \\d', '\\d'],
    [regex('(?<year>\\d{4})-(0[1-9]|1[0-2])'), '2024-1‸1', 'regex group [0-2]', '[0-2]'],
    [regex('(?i)^(?=.*x)😀\\p{Lu}x$'), '😀‸éX', 'regex \\p{Lu}', '\\p{Lu}'],
    [pet, '{"name": "R‸ex"}', '$ .name maxLength', '"maxLength"'],
    [pet, '{"na‸me": "Rex"}', '$ .name', '"name"'],
    [pet, '{"na‸', '$ properties', '"properties"'],
    [pet, '{"name": ‸', '$ .name maxLength', '"maxLength"'],
    [pet, '{"name": "a,\\"}"‸}', '$ required', '"required"'],
    [pet, '{"name": "", "tags": ["old", "n‸', '$ .tags [1] enum', '"enum"'],
    [pet, '{"name": "", "tags": [], "owner": {"age": ‸3}}', '$ .owner .age minimum', '"minimum"'],
    [shapes, '{"kind": "bar", "size": ‸3}', '$ .size maximum', '"maximum"'],
    [shapes, '{"kind": "dot", "size": ‸3}', '$ .size type', '"type"'],
    [schema({ patternProperties: { '^x': { const: 1 } } }), '{"xy": ‸1}', '$ .xy const', '"const"'],
    [yaml, '["20‸', '$ [0] format', 'format'],
    [{ ...pet, writesYaml: true }, 'name: Rex\ntags:\n  - o‸ld', '$ .tags [0] enum', '"enum"'],
    [{ ...pet, writesYaml: true }, 'na‸me: Rex', '$ .name', '"name"'],
    [TOOLS, '{"name": "weather", "arguments": {"city": "O‸slo"}}', 'weather .city enum', '"enum"'],
    [TOOLS, '{"name": "now", "arguments": {}‸}', 'now', '"name"'],
    [TOOLS, '{"name": "wea‸ther", "arguments": {"city": "Oslo"}}', 'weather', '"name"'],
  ] as const)('%#: of a place in a text', async (constraint, text, path, innermost) => {
    expect(await traced(constraint, text)).toEqual([path, innermost]);
  });

  test.each(TOOL_FORMAT_NAMES)('reach a parameter in the %s format', async (toolFormat) => {
    const constraint = { ...TOOLS, toolFormat };
    const samples = await Promise.all([1, 2, 3, 4, 5, 6].map((seed) => sample(constraint, seed)));
    const call = samples.find((text) => text.includes('Oslo')) ?? '';
    expect(await traced(constraint, call.replace('Oslo', 'O‸slo'))).toEqual(['weather .city enum', '"enum"']);
  });

  test('follow the candidate that was taken, and know prose from calls', async () => {
    expect(names((await explainAt(dates, '1815', ['-', '1'])).path)).toBe('root born');
    const { path, blocked } = await explainAt(TOOLS, 'It is', [' cold'], { format: 'hermes' });
    expect([names(path), blocked]).toEqual(['text', [undefined]]);
  });

  test('reach the end of a long output, and are shortened when deep', { timeout: 60_000 }, async () => {
    expect(names((await explainAt(sums, '1+'.repeat(10_000), ['('])).path)).toBe('root sum term');
    const { path } = await explainAt(sums, '('.repeat(10_000), ['1']);
    expect([path.length, path[12].name, path.at(-1)?.name]).toEqual([24, '…', 'term']);
    const list = schema({ type: 'array', items: { anyOf: [{ $ref: '#' }, { type: 'integer' }] } });
    expect(names((await explainAt(list, `[${'1, '.repeat(5000)}`, ['2'])).path)).toBe('$ [5000] type');
    expect((await explainAt(list, '['.repeat(5000), ['2'])).path).toHaveLength(24);
  });

  test('find a late alternative of a long schema, past one that allows nothing', async () => {
    const bounded = Array.from({ length: 100 }, (_, index) => ({ type: 'integer', maximum: -index }));
    const long = schema({
      description: 'x'.repeat(300_000),
      anyOf: [{ not: {} }, ...bounded, { const: 'last' }],
    });
    expect(await traced(long, '"la‸st"')).toEqual(['$ const', '"const"']);
  });

  test('are given up past the work limit, while the rest is still told', async () => {
    const ambiguous = gbnf('root ::= root root | "a"');
    expect(await explainAt(ambiguous, 'a'.repeat(500), ['b'])).toEqual({
      path: [],
      expected: ['`a`', 'end of text'],
      blocked: ['needs `a` or end of text'],
    });
  });
});

test('samples match, and a broken constraint has no verdicts', async () => {
  for (const constraint of [gbnf('root ::= [a-z]+'), regex('\\d+x'), schema(PET), TOOLS])
    expect(await verdicts(constraint, [await sample(constraint, 1)])).toMatchObject([
      { outcome: expect.stringMatching(/^(match|valid)$/) },
    ]);
  await expect(verdicts(gbnf('root ::= missing'), ['a'])).rejects.toThrow('`missing` is not defined');
});

describe('diagrams', () => {
  function print(shape: DiagramShape): string {
    if ('items' in shape)
      return shape.kind === 'choice'
        ? `(${shape.items.map(print).join('|')})`
        : shape.items.map(print).join(' ');
    if ('item' in shape) return `${shape.kind}<${shape.label}: ${print(shape.item)}>`;
    return shape.target === undefined ? shape.label : `${shape.label}→${shape.target}`;
  }
  const printed = async (constraint: Constraint) =>
    (await diagram(constraint)).rules.map(({ name, shape }) => `${name} = ${print(shape)}`);

  test('keep the order and spelling of GBNF', async () => {
    expect(await printed(gbnf('unused ::= "\\n"\nroot ::= (word | [0-9]{2,4})*\nword ::= "a"?'))).toEqual([
      'unused = "\\n"',
      'root = (|loop<: (word→2|loop<2 to 4 times: [0-9]>)>)',
      'word = (|"a")',
    ]);
  });

  test("keep a regex's groups and assertions", async () => {
    expect(await printed(regex('^(?!no)(?<word>ab+)\\.cd'))).toEqual([
      'regex = ^ group<not followed by: no> group<word: a loop<: b>> \\.cd',
    ]);
  });

  test('follow the structure of a schema and of tools', async () => {
    expect(await printed(schema(PET))).toEqual([
      '$ = { "name": string 0–9 long (|"tags": [ (|loop<up to 3 times: tag→1>) ]) (|"owner": $.owner→2) }',
      'tag = ("old"|"new")',
      '$.owner = { "age": integer ≥ 0 }',
    ]);
    expect(await printed(TOOLS)).toEqual(['now = { }', 'weather = { "city": "Oslo" }']);
  });

  test('stop at their limits', async () => {
    const [open, close] = ['('.repeat(490), ')'.repeat(490)];
    expect(await printed(gbnf(`root ::= ${open}"a"${close}`))).toEqual(['root = nested deeper']);
    expect(await printed(regex(`${open}a${close}`))).toEqual(['regex = nested deeper']);
    const nested = Array.from({ length: 400 }).reduce<object>((items) => ({ type: 'array', items }), {});
    expect((await printed(schema(nested)))[0]).toContain('nested deeper');
    expect((await printed(gbnf(`root ::= ${'"a" '.repeat(1000)}`)))[0]).toMatch(/"a" 700 more$/);
    const many = Array.from({ length: 2010 }, (_, index) => `r${index} ::= "a"\n`).join('');
    expect(await diagram(gbnf(`root ::= "a"\n${many}`))).toMatchObject({ omitted: 11 });
  });
});

test.each([
  [' year', ['root', 'column']],
  [' ', ['root']],
])('the token %j belongs to %j', async (token, names) => {
  const source = 'root ::= "WHERE " column\ncolumn ::= "year"';
  const { path } = await explainAt({ kind: 'gbnf', source }, 'WHERE', [token]);
  expect(path.map(({ name }) => name)).toEqual(names);
});
