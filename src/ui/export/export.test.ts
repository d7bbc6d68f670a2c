import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { parseFragment, type DefaultTreeAdapterTypes } from 'parse5';
import { expect, test } from 'vitest';
import { checks } from '../check/checks.ts';
import type { Constraint } from '../constraint.ts';
import { Grammar } from '../../grammar/index.ts';
import { draftIn, withConstraint } from '../element/host-edits.ts';
import { readSettings, withSettings } from '../element/host-settings.ts';
import { openingWorkspace } from '../examples/opening.ts';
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
import { modelAddressOf } from './model-address.ts';
import { AWKWARD } from './testing/awkward.ts';

const awkward = {
  constraint: { kind: 'gbnf', source: AWKWARD } as const,
  system: `${AWKWARD}\r\n\0`,
  prompt: AWKWARD,
};

async function toGbnf(constraint: Constraint) {
  return ((await checks.toLlamaGbnf(constraint, 'to Oslo')) as { gbnf: string }).gbnf;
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
    { numRuns: 3000, seed: 1 },
  );
});

test('a tag is refused for text that HTML would change', () => {
  expect(() => elementSnippet(awkward, defaultSettings, { notes: [] }, 'element.js')).toThrow('U+0000');
});

test('curl shows the schema as Run does, and sends GBNF where llama-server would differ', async () => {
  const source = '{"type": "string", "description": "A city"}';
  const systemOf = async (settings) =>
    (await sent({ kind: 'schema', source }, settings)).body.messages[0].content;
  expect(await systemOf({})).toContain('A city');
  expect([await systemOf({ showSchema: false }), await systemOf({ unconstrained: true })]).toEqual([
    awkward.system,
    awkward.system,
  ]);

  const ignored = await sent({
    kind: 'schema',
    source: '{"type": "string", "pattern": "(a)\\\\1"}',
    ignoresUnsupported: true,
  });
  expect(Grammar.fromGbnf(ignored.body.grammar).accepts('"b"')).toBe(true);
  const quoting = Grammar.fromGbnf(
    (await sent({ kind: 'schema', source: '{"type": "string", "x-quote": true}' })).body.grammar,
  );
  expect([quoting.accepts('"Oslo"'), quoting.accepts('"Rome"')]).toEqual([true, false]);
});

test("a tool's parameters are text where a literal would change them", async () => {
  const parameters = '{"properties": {"b": {"const": 0.1234567890123456789012}, "2": {}}}';
  const source = `[{"type": "function", "function": {"name": "f", "parameters": ${parameters}}}]`;
  const request = await requestOf({ ...awkward, constraint: { kind: 'tools', source } }, defaultSettings);
  expect(librarySnippet(request, {}).text).toMatch(/parameters: `[^]*0\.1234567890123456789012[^]*"2"/);
});

test('addresses mean elsewhere what they mean in the page', () => {
  const at = (model: string, hub?: string) => modelAddressOf(model, hub, 'https://site.example/app/?x');
  expect(at('./m.gguf', '/hub')).toEqual({
    model: 'https://site.example/app/m.gguf',
    hub: 'https://site.example/hub',
    notes: [],
  });
  expect([at('/m/').model, at('owner/name:Q4_0').model]).toEqual([
    'https://site.example/m/',
    'owner/name:Q4_0',
  ]);
  expect(at('file:m.gguf')).toMatchObject({ model: './m.gguf', notes: [expect.stringContaining('m.gguf')] });
});

test.each<[Constraint, Partial<RunSettings>]>([
  [
    { kind: 'schema', source: '{}', writesYaml: true, ignoresUnsupported: true },
    { seed: 3, maxTokens: null, whenOverruled: 'fail' },
  ],
  [
    { ...weather.constraint, toolFormat: 'hermes' },
    { toolChoice: 'required', temperature: 0.5 },
  ],
  [{ kind: 'gbnf', source: 'root ::= "é"' }, { unconstrained: true }],
  [{ kind: 'regex', source: 'a' }, { triggers: [{ type: 'word', value: `<'">` }] }],
])('the tag makes the request that Run makes for %j', async (constraint, changed) => {
  const [question, settings] = [
    { constraint, system: '', prompt: 'Hi' },
    { ...defaultSettings, ...changed },
  ];
  const { text } = elementSnippet(question, settings, { notes: [] }, 'element.js');
  expect(text).toContain('<meta charset="utf-8">');
  const tag = parseFragment(text).childNodes.findLast(
    (node) => 'attrs' in node,
  ) as DefaultTreeAdapterTypes.Element;
  const given = readSettings(tag.attrs.find(({ name }) => name === 'settings').value);
  // The settings may come before the constraint.
  const workspace = withConstraint(
    withSettings(openingWorkspace, given),
    { kind: constraint.kind, source: tag.attrs[0].value },
    {},
  );
  const opened = { ...draftIn(workspace), prompt: 'Hi' };
  expect(await requestOf(opened, workspace.settings)).toEqual(await requestOf(question, settings));
});

test.each([
  ['{"temprature": 1}', /temprature/],
  ['{"seed": "1"}', /seed/],
  ['{seed', /JSON/],
])('the settings %s are refused with their fault', (given, message) => {
  expect(() => readSettings(given)).toThrow(message);
});
