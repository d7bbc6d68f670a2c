import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checks } from '../check/checks.ts';
import type { Constraint } from '../constraint.ts';
import { Grammar } from '../../grammar/index.ts';
import { draftOf } from '../examples/example.ts';
import { examples } from '../examples/index.ts';
import { weather } from '../examples/weather.ts';
import { yaml } from '../examples/yaml.ts';
import { requestOf } from '../run/request.ts';
import { defaultSettings, type RunSettings } from '../run/settings.ts';
import { curlSnippet } from './curl.ts';
import { elementSnippet } from './element.ts';
import { literal } from './javascript.ts';
import { librarySnippet } from './library.ts';
import { AWKWARD } from './testing/awkward.ts';

const awkward = {
  constraint: { kind: 'gbnf', source: AWKWARD } as const,
  system: `${AWKWARD}\r\n\0`,
  prompt: AWKWARD,
};

async function toGbnf(constraint: Constraint) {
  return ((await checks.toLlamaGbnf(constraint)) as { gbnf: string }).gbnf;
}

/** Runs the command in a real shell, where `curl` is a function that prints its address and its input. */
async function sent(constraint: Constraint, settings: Partial<RunSettings> = {}) {
  const { text } = await curlSnippet({ ...awkward, constraint }, { ...defaultSettings, ...settings }, toGbnf);
  const printed = execFileSync('sh', { input: `curl() { echo "$1"; cat; }\n${text}`, encoding: 'utf8' });
  const [url, ...lines] = printed.split('\n');
  return { route: new URL(url).pathname, raw: lines.join('\n'), body: JSON.parse(lines.join('\n')) };
}

test('curl sends any text as it is', async () => {
  expect((await sent(awkward.constraint, { seed: 7 })).body).toEqual({
    messages: [
      { role: 'system', content: awkward.system },
      { role: 'user', content: AWKWARD },
    ],
    grammar: AWKWARD,
    temperature: 0,
    seed: 7,
    max_tokens: 256,
    chat_template_kwargs: { enable_thinking: false },
  });
  expect((await sent(awkward.constraint, { unconstrained: true })).body).not.toHaveProperty('grammar');
});

test('curl gives llama-server each kind in a form that it takes', async () => {
  const source = '{"properties": {"b": {"const": 12345678901234567890}, "2": {}}}';
  expect((await sent({ kind: 'schema', source })).raw).toContain(`"json_schema": ${source}`);
  expect((await sent({ kind: 'schema', source: 'type: string' })).body.json_schema).toEqual({
    type: 'string',
  });
  expect((await sent(weather.constraint)).body).toMatchObject({
    tools: JSON.parse(weather.constraint.source),
    tool_choice: 'auto',
    parallel_tool_calls: false,
  });
  const asGrammar = async (constraint: Constraint) => Grammar.fromGbnf((await sent(constraint)).body.grammar);
  const regex = await asGrammar({ kind: 'regex', source: 'a+' });
  expect([regex.accepts('aa'), regex.accepts('b')]).toEqual([true, false]);
  expect((await asGrammar(yaml.constraint)).accepts(yaml.matches[0])).toBe(true);
});

test.each([
  ['root ::= root "x" | "y"', 'root ::= "y" "x"*\n'],
  ['root ::= a_b a_b\na_b ::= [0-9]', 'root ::= a-b a-b\na-b ::= [0-9]\n'],
  ['# Kept.\nroot ::= "y"', '# Kept.\nroot ::= "y"'],
])('curl rewrites only GBNF that llama.cpp would refuse: %j', async (source, grammar) => {
  expect((await sent({ kind: 'gbnf', source })).body.grammar).toBe(grammar);
});

test('curl sends triggers to the route that follows them', async () => {
  const triggers: RunSettings['triggers'] = [
    { type: 'word', value: '<a>' },
    { type: 'pattern', value: 'b+' },
    { type: 'word', value: '' },
  ];
  expect(await sent(awkward.constraint, { triggers })).toMatchObject({
    route: '/completion',
    body: {
      grammar_lazy: true,
      grammar_triggers: [
        { type: 1, value: '<a>' },
        { type: 2, value: 'b+' },
      ],
      preserved_tokens: ['<a>'],
    },
  });
});

const longId = {
  ...awkward,
  constraint: {
    kind: 'tools',
    source:
      '[{"type": "function", "function": {"name": "f", "parameters": {"const": {"id": 1234567890123456789}}}}]',
  } as const,
};

test('a long integer in a tool keeps its digits', async () => {
  expect(librarySnippet(await requestOf(longId, defaultSettings), {}).text).toContain('1234567890123456789n');
  expect((await sent(longId.constraint)).raw).toContain('1234567890123456789');
});

test('the choice for overruled values goes into the request, and the default does not', async () => {
  expect(await requestOf(awkward, defaultSettings)).not.toHaveProperty('whenOverruled');
  const request = await requestOf(awkward, { ...defaultSettings, whenOverruled: 'fail' });
  expect(librarySnippet(request, {}).text).toContain('whenOverruled: "fail"');
});

test.each([awkward, longId, ...examples.map(draftOf)])(
  'snippet %# makes the request that Run makes',
  async (question) => {
    const request = await requestOf(question, defaultSettings);
    const [, ...lines] = librarySnippet(request, { model: AWKWARD }).text.split('\n');
    const seen: unknown[] = [];
    const createEngine = (options: unknown) => ({
      generate: (asked: unknown) => (seen.push(options, asked), { overruled: [] }),
      dispose() {},
    });
    await new Function('createEngine', 'console', `return (async () => {${lines.join('\n')}})()`)(
      createEngine,
      { log() {} },
    );
    expect(seen).toEqual([{ model: AWKWARD }, request]);
  },
);

test('a literal evaluates to its value', () => {
  const text = fc.string({ unit: fc.constantFrom(...'\\`${}"\'\n\r\0ux', '\ud800') });
  const value = fc.oneof(text, fc.jsonValue(), fc.constant(JSON.parse('{"__proto__": {"a": 1}}')));
  fc.assert(
    fc.property(
      value,
      (data) => JSON.stringify(new Function(`return (${literal(data)})`)()) === JSON.stringify(data),
    ),
    { numRuns: 3000 },
  );
});

test('a tag is refused for text that HTML would change', () => {
  expect(() => elementSnippet(awkward, undefined, 'element.js')).toThrow('U+0000');
});
