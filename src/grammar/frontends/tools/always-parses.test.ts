import { Validator } from '@cfworker/json-schema';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GrammarError, Matcher, Vocabulary, type Grammar } from '../../index.ts';
import { allowedIds, utf8 } from '../../testing/vocabularies.ts';
import { parseExactJson } from '../documents/exact-json.ts';
import { randomSchemas } from '../json-schema/testing/random-schemas.ts';
import { TOOL_FORMAT_NAMES, writeCalls, type ToolSetup } from './index.ts';
import { parse, prepare, tool } from './testing/replies.ts';

const numRuns = Number(process.env.FUZZ_RUNS ?? 8);
const seed = Number(process.env.FUZZ_SEED ?? 1);

const AWKWARD = tool('f.g', {
  type: 'object',
  properties: {
    text: { type: 'string' },
    'a: b>': { type: ['string', 'integer'], minimum: 5 },
    flag: { anyOf: [{ const: 'true' }, { const: '"x"' }, { type: 'null' }] },
    list: { type: 'array', items: { type: ['string', 'object'] }, maxItems: 2, uniqueItems: true },
  },
  required: ['text'],
});

const BYTES = Array.from({ length: 256 }, (_, byte) => [byte]);
const MARKERS = [
  '<|"|>',
  '<escape>',
  '\n</parameter>\n',
  '\n</parameter>',
  '</tool_call>',
  '</function>',
  '<parameter=',
  '>\n',
];
const TRAPS = [
  ...MARKERS,
  '{"name": "',
  '{"response": ',
  '\\"',
  '\\ud83d\\ude00',
  '😀',
  '12',
  'null',
  'None',
  ')',
  '\n',
  '}',
  '"',
  ']',
  ':',
];

/** Random choices under the mask, with many tokens that look like the format's own markers. */
function wander(grammar: Grammar, example: string, choices: number[]): string | undefined {
  const fragments = example.match(/<[^<>]*>|\[[A-Z_]+\]|\w+|[^]/gu) ?? [];
  const pieces = [...new Set([...TRAPS, ...fragments, example.slice(0, 14), example])].map(utf8);
  const likely = pieces.length;
  pieces.push(...BYTES);
  const encoded = pieces.map((piece) => Uint8Array.from(piece));
  const matcher = new Matcher(grammar, Vocabulary.fromPieces(encoded, { eog: [pieces.length] }));
  const bytes: number[] = [];
  for (const choice of choices) {
    const allowed = allowedIds(matcher);
    const preferred = allowed.filter((id) => id < likely || id === pieces.length);
    const pool = preferred.length > 0 && choice % 8 > 0 ? preferred : allowed;
    const token = pool[(choice >> 3) % pool.length];
    if (token === pieces.length) break;
    matcher.accept(token);
    bytes.push(...pieces[token]);
  }
  return matcher.isComplete ? Buffer.from(bytes).toString() : undefined;
}

const maybe = <Value>(value: fc.Arbitrary<Value>) => fc.option(value, { nil: undefined, freq: 2 });
const flag = fc.boolean();
const settings = fc.record({
  choice: fc.constantFrom('auto', 'auto', 'required'),
  parallel: flag,
  schemaOptions: fc.record({
    whitespace: fc.constantFrom('flexible', 'spaced', 'compact', 'indented'),
    keyOrder: fc.constantFrom('declared', 'any'),
    extraProperties: fc.constantFrom('allow', 'forbid'),
  }),
  answer: maybe(
    fc.constantFrom(undefined, { source: true }, { source: { type: 'object', required: ['name'] } }),
  ),
  tools: randomSchemas().map((schema) => [
    AWKWARD,
    tool('f'),
    tool('random', { anyOf: [schema, { properties: { a: schema }, required: ['a'] }] }),
  ]),
});
const blocks = fc.record({
  disable_no_action: flag,
  function_name_key: maybe(fc.constant('function')),
  grammar: fc.record({
    schema_type: fc.constantFrom('json', 'llama3.1'),
    mixed_mode: flag,
    no_mixed_free_string: flag,
    expect_strings_after_json: flag,
    prefix: fc.constantFrom('', '', '<tool_call>\n', '\n[', 'aba'),
  }),
});
const walks = fc.sample(fc.array(fc.noBias(fc.nat()), { minLength: 150, maxLength: 150 }), {
  numRuns: 4,
  seed,
});

/** Gives the number of calls that it has checked. */
function check(setup: ToolSetup): number {
  let prepared;
  try {
    prepared = prepare(setup);
  } catch (error) {
    if (!(error instanceof GrammarError)) throw error;
    expect(error.message).toMatch(/^Tool `random`: /);
    return 0;
  }
  const { compiled, grammar } = prepared;
  const example = writeCalls(setup, [{ name: 'f', arguments: {} }]);
  const replies = [
    ...[1, 2, 3, 4].map((sample) => grammar.sample({ seed: sample })),
    ...walks.flatMap((walk) => wander(grammar, example, walk) ?? []),
  ];
  let count = 0;
  for (const reply of replies) {
    const whole = parse(compiled, [reply]);
    if (setup.choice === 'required') expect([whole.text, whole.calls.length > 0], reply).toEqual(['', true]);
    if (setup.answer && whole.calls.length === 0) expect(() => JSON.parse(whole.text), reply).not.toThrow();
    if (whole.calls.length === 0 && !/"(response|message)"/.test(reply)) expect(whole.text).toBe(reply);
    for (const call of whole.calls) {
      const [{ parameters }] = setup.tools
        .map((known) => known.function)
        .filter(({ name }) => name === call.name);
      const { valid } = new Validator(
        structuredClone(parameters) ?? { maxProperties: 0 },
        '2020-12',
      ).validate(JSON.parse(call.argumentsText));
      expect([call.complete, valid], `${reply} gave ${call.argumentsText}`).toEqual([true, true]);
      expect(parseExactJson(call.argumentsText)).toEqual(call.arguments);
      count++;
    }
    const expected = JSON.stringify(whole);
    expect(JSON.stringify(parse(compiled, reply.split(''))), reply).toBe(expected);
    const differs = (at: number) =>
      JSON.stringify(parse(compiled, [reply.slice(0, at), reply.slice(at)])) !== expected;
    expect([...Array(reply.length).keys()].filter(differs), reply).toEqual([]);
    for (const share of [0.2, 0.5, 0.9]) {
      const start = reply.slice(0, share * reply.length);
      const cut = parse(compiled, [start], true);
      expect(parse(compiled, start.split(''), true), start).toEqual(cut);
      expect(whole.text.startsWith(cut.text.trimEnd()), start).toBe(true);
      for (const [index, call] of cut.calls.entries())
        if (call.complete) expect(call).toEqual(whole.calls[index]);
    }
  }
  return count;
}

function checkAll(setups: fc.Arbitrary<object>, runs: number, offset: number) {
  let calls = 0;
  fc.assert(
    fc.property(setups, (setup) => void (calls += check(setup as ToolSetup))),
    { numRuns: runs, seed: seed * 100 + offset, endOnFailure: true },
  );
  expect(calls).toBeGreaterThan(runs);
}

const timeout = 10_000 * numRuns;

test.each(TOOL_FORMAT_NAMES)(
  '%s: whatever is generated parses to valid arguments, the same at every split',
  { timeout },
  (format) => {
    checkAll(
      settings.map((setup) => ({ ...setup, format })),
      numRuns,
      TOOL_FORMAT_NAMES.indexOf(format),
    );
  },
);

test('so it does under any LocalAI block', { timeout }, () => {
  const setups = fc
    .tuple(settings, blocks)
    .map(([setup, localAi]) => ({ ...setup, format: 'generic', localAi }));
  checkAll(setups, 3 * numRuns, 99);
});
