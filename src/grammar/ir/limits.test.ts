import { afterEach, describe, expect, it } from 'vitest';
import { readYaml } from '../frontends/documents/yaml.ts';
import { compileTools } from '../frontends/tools/index.ts';
import { LIMITS } from './limits.ts';
import { Lookahead } from '../matcher/lookahead/lookahead.ts';
import { Grammar, GrammarError, Matcher, type Tool } from '../index.ts';
import { positionOf } from '../matcher.ts';
import { allowedIds, byteLevelVocabulary } from '../testing/vocabularies.ts';
import { cacheOf } from '../vocabulary.ts';

const { fromGbnf, fromRegex, fromJsonSchema } = Grammar;
const nest = (depth: number, open: string, core: string, close: string) =>
  open.repeat(depth) + core + close.repeat(depth);
const times = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));
const BYTES = times(256, (byte) => [byte]);
const toolOf = (name: string, parameters: object): Tool =>
  ({ type: 'function', function: { name, parameters } }) as Tool;

function outcomeOf(work: () => unknown) {
  try {
    work();
    return 'ok';
  } catch (error) {
    if (!(error instanceof GrammarError)) throw error;
    return error.diagnostics[0].code;
  }
}

const STATED = { ...LIMITS };
afterEach(() => void Object.assign(LIMITS, STATED));

describe('input may reach a limit, and not pass it', () => {
  it.each<[string, string, number, (size: number) => unknown]>([
    ['limit_source', 'GBNF', 4e6, (size) => fromGbnf('root ::= "a" #'.padEnd(size))],
    ['limit_source', 'a schema', 4e6, (size) => fromJsonSchema('{}'.padEnd(size))],
    ['limit_source', 'YAML', 4e6, (size) => readYaml('a: 1 #'.padEnd(size), 'It')],
    ['limit_nesting', 'GBNF', 500, (size) => fromGbnf(`root ::= ${nest(size, '(', '"a"', ')')}`)],
    ['limit_nesting', 'a regex', 500, (size) => fromRegex(nest(size, '(', 'a', ')'))],
    ['limit_nesting', 'a schema', 500, (size) => fromJsonSchema(nest(size - 1, '{"items":', '{}', '}'))],
    ['limit_nesting', 'YAML', 500, (size) => readYaml(nest(size, '[', '1', ']'), 'It')],
    ['limit_count', 'GBNF', 1e9, (size) => fromGbnf(`root ::= "a"{${size}}`)],
    ['limit_count', 'a regex', 1e9, (size) => fromRegex(`a{${size}}`)],
    ['limit_sample_length', 'a sample', 1e5, (size) => fromRegex(`a{${size}}`).sample()],
  ])('%s in %s', (code, _, size, work) => {
    expect([size, size + 1].map((size) => outcomeOf(() => work(size)))).toEqual(['ok', code]);
  });

  // The front ends' own tests pass the stated value, which takes seconds to reach.
  it.each<[string, (size: number) => unknown]>([
    ['GBNF', (size) => fromGbnf(`root ::= ${'.'.repeat(size - 2)}`)],
    ['a regex', (size) => fromRegex('a'.repeat(size))],
  ])('limit_size in %s', (_, work) => {
    LIMITS.items = 1000;
    expect([1000, 1001].map((size) => outcomeOf(() => work(size)))).toEqual(['ok', 'limit_size']);
  });

  it('limit_rules', () => {
    LIMITS.rules = 1000;
    const compile = (count: number) =>
      fromGbnf(`root ::= r0\n${times(count - 1, (index) => `r${index} ::= "a"`).join('\n')}`);
    expect([1000, 1001].map((count) => outcomeOf(() => compile(count)))).toEqual(['ok', 'limit_rules']);
  });

  it('limit_tools', () => {
    LIMITS.tools = 10;
    const compile = (count: number) =>
      Grammar.fromTools(
        times(count, (index) => toolOf(`t${index}`, {})),
        { format: 'json' },
      );
    expect([10, 11].map((count) => outcomeOf(() => compile(count)))).toEqual(['ok', 'limit_tools']);
  });

  it('limit_size in YAML', () => {
    const read = (lines: number) => outcomeOf(() => readYaml(`a: 1${'\n'.repeat(lines)}`, 'It'));
    expect([599_900, 600_000].map(read)).toEqual(['ok', 'limit_size']);
  });

  it('reports 1,000 faults at most', () => {
    const source = `root ::= ${times(1500, (index) => `r${index}`).join(' ')}`;
    expect(() => fromGbnf(source)).toThrow(
      expect.objectContaining({ diagnostics: expect.objectContaining({ length: 1000 }) }),
    );
  });
});

describe('work and states', () => {
  it('refuses a long ambiguous text, and then judges a short one', () => {
    LIMITS.work = 200_000;
    const grammar = fromGbnf('root ::= . root . | root root . | .');
    expect(outcomeOf(() => grammar.accepts('a'.repeat(10_001)))).toBe('limit_work');
    expect([grammar.accepts('a'.repeat(41)), grammar.accepts('aa')]).toEqual([true, false]);
  });

  it('sets no limit on the length of a text that is easy to read', () => {
    LIMITS.work = 20_000;
    const rows = times(3000, (id) => ({ id, tags: ['a', 'b'], at: { x: [1.5, null] } }));
    expect(fromJsonSchema({}).accepts(JSON.stringify(rows))).toBe(true);
  });

  it('refuses a text that needs too many new states', () => {
    LIMITS.newStateBytes = 1 << 20;
    const grammar = fromGbnf('root ::= "(" root* ")"');
    expect(outcomeOf(() => grammar.accepts(nest(50_000, '(', '', ')')))).toBe('limit_states');
    expect(grammar.accepts(nest(100, '(', '', ')'))).toBe(true);
  });

  it('leaves a vocabulary sound after a mask passes the work limit', () => {
    const { vocabulary } = byteLevelVocabulary(BYTES);
    const allowed = () => allowedIds(new Matcher(fromRegex('[ab]c'), vocabulary));
    const before = allowed();
    const wide = fromGbnf(`root ::= ${times(2000, (index) => `[a-z] "${index}"`).join(' | ')}`);
    LIMITS.work = 1000;
    expect(outcomeOf(() => new Matcher(wide, vocabulary).mask())).toBe('limit_work');
    LIMITS.work = STATED.work;
    expect(allowed()).toEqual(before);
    expect(allowedIds(new Matcher(wide, vocabulary))).toHaveLength(26);
  });

  it('shares one limit among the schemas of a list of tools', () => {
    LIMITS.schemaWork = 2000;
    const parameters = {
      properties: Object.fromEntries(times(20, (index) => [`k${index}`, { type: 'null' }])),
    };
    const compile = (count: number) =>
      Grammar.fromTools(
        times(count, (index) => toolOf(`f${index}`, parameters)),
        { format: 'json' },
      );
    expect([1, 200].map((count) => outcomeOf(() => compile(count)))).toEqual(['ok', 'limit_schema_work']);
  });

  it('refuses to count a billion items around `contains`', () => {
    const schemaOf = (maxItems: number) => ({ type: 'array', contains: { type: 'null' }, maxItems });
    expect(fromJsonSchema(schemaOf(1000)).accepts('[1,null]')).toBe(true);
    expect(outcomeOf(() => fromJsonSchema(schemaOf(1e9)))).toBe('limit_schema_work');
  });

  it('follows a trigger that would backtrack', () => {
    const { vocabulary } = byteLevelVocabulary(BYTES);
    const matcher = new Matcher(fromGbnf('root ::= "a"+ "!?"'), vocabulary, {
      triggers: [{ type: 'pattern', value: '(?:a+)+!' }],
    });
    const tokenOf = (char: string) =>
      times(256, (id) => id).find((id) => vocabulary.bytesOf(id)[0] === char.charCodeAt(0)) as number;
    for (const char of `${'a'.repeat(200)} a!`) expect(matcher.accept(tokenOf(char))).toBe(true);
    expect(allowedIds(matcher)).toEqual([tokenOf('?')]);
  });
});

describe('numbers that would be read back as Infinity', () => {
  it.each([{ type: 'number' }, { type: 'integer' }, { type: 'number', minimum: 0 }, {}])(
    'are not allowed by %o',
    (schema) => {
      const grammar = fromJsonSchema(schema);
      for (const text of ['9e308', '1.8e308', '100e307', '-2E+308', '9'.repeat(309)])
        expect(grammar.accepts(text), text).toBe(false);
      expect(grammar.accepts('9'.repeat(308))).toBe(true);
    },
  );

  it('leave the largest double allowed', () => {
    const grammar = fromJsonSchema({ type: 'number' });
    for (const value of [Number.MAX_VALUE, -Number.MAX_VALUE, Number.MIN_VALUE, 9.9e307, 1e21])
      expect(grammar.accepts(JSON.stringify(value))).toBe(true);
  });
});

describe.each(['__proto__', 'constructor', 'toString'])('the name %s', (name) => {
  it('is a rule like any other', () => {
    expect(fromGbnf(`root ::= ${name}\n${name} ::= "a"`).sample()).toBe('a');
    expect(outcomeOf(() => fromGbnf(`root ::= ${name}`))).toBe(outcomeOf(() => fromGbnf('root ::= other')));
  });

  it('is a key and a definition like any other', () => {
    const schema = `{"properties": {"${name}": {"$ref": "#/$defs/${name}"}}, "required": ["${name}"], "$defs": {"${name}": {"const": 1}}}`;
    const grammar = fromJsonSchema(JSON.parse(schema));
    expect([`{"${name}":1}`, `{"${name}":2}`, '{}'].map((text) => grammar.accepts(text))).toEqual([
      true,
      false,
      false,
    ]);
    expect(outcomeOf(() => fromJsonSchema({ $ref: `#/${name}` }))).toBe(
      outcomeOf(() => fromJsonSchema({ $ref: '#/other' })),
    );
    expect(readYaml(`${name}: 1`, 'It').json).toBe(`{"${name}": 1}`);
  });

  it('is a tool and an argument like any other', () => {
    const tools = [toolOf(name, JSON.parse(`{"properties": {"${name}": {"const": 1}}}`))];
    const parser = compileTools({ tools, format: 'json' }).createParser();
    parser.push(`{"name": "${name}", "arguments": {"${name}": 1}}`);
    parser.finish(false);
    expect(parser.calls.map((call) => [call.name, Object.entries(call.arguments as object)])).toEqual([
      [name, [[name, 1]]],
    ]);
  });
});

it('finding the shortest ending spends no work on optional keys', () => {
  const properties = Object.fromEntries(times(2000, (index) => [`k${index}`, { maxLength: index }]));
  const { vocabulary } = byteLevelVocabulary(BYTES);
  const matcher = new Matcher(fromJsonSchema({ type: 'object', properties }), vocabulary);
  LIMITS.work = 5000;
  expect(new Lookahead(cacheOf(vocabulary).tokens).estimatedBytes(positionOf(matcher))).toBe('{}'.length);
});
