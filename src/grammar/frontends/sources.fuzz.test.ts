import { Validator } from '@cfworker/json-schema';
import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect } from 'vitest';
import { parse as parseYaml, stringify as toYaml } from 'yaml';
import { placingFaults } from './documents/document.ts';
import { readYaml } from './documents/yaml.ts';
import { formatGbnf } from './gbnf/editing/format.ts';
import { keysOf } from './json-schema/document/pointer.ts';
import { randomSchemas } from './json-schema/testing/random-schemas.ts';
import { hostVerdict, regexes } from './regex/testing/random-regexes.ts';
import { readLocalAiModel, TOOL_FORMAT_NAMES, type Tool } from './tools/index.ts';
import { parse, prepare, tool, WEATHER } from './tools/testing/replies.ts';
import { examples } from '../../ui/examples/index.ts';
import { Grammar, GrammarError, type Diagnostic } from '../index.ts';
import { fuzz, type FuzzOutcome } from '../testing/fuzz.ts';
import { mutatedTexts, mutatedValues, soups } from '../testing/mutations.ts';
import { printGbnf, randomGrammars } from '../testing/random-grammars.ts';

const words = (text: string) => text.trim().split(/\s+/);
const examplesOf = (kind: string) =>
  examples.flatMap(({ constraint }) => (constraint.kind === kind ? constraint.source : []));

function expectWithin(source: string, diagnostics: readonly Diagnostic[]) {
  for (const { from, to, line, column, code, message } of diagnostics) {
    expect(0 <= from && from <= to && to <= source.length, `${code} at ${from} to ${to}`).toBe(true);
    expect(line).toBe(source.slice(0, from).split(/\r\n?|\n/).length);
    expect(column).toBeGreaterThan(0);
    expect(message).not.toMatch(/undefined|\[object |NaN/);
  }
}

/** All but the last key must exist: that one may be what is missing. */
function expectPointersIn(value: unknown, diagnostics: readonly Diagnostic[]) {
  for (const { pointer = '' } of diagnostics) {
    const parent = keysOf(pointer)
      .slice(0, -1)
      .reduce((part, key) => part?.[key], value);
    expect(parent, pointer).not.toBeUndefined();
  }
}

/** The result, or the diagnostics of a GrammarError. Any other error fails the test. */
function attempt<Result>(work: () => Result): { result?: Result; faults: Diagnostic[] } {
  try {
    return { result: work(), faults: [] };
  } catch (error) {
    if (!(error instanceof GrammarError)) throw error;
    expect(error.diagnostics[0].severity).toBe('error');
    return { faults: error.diagnostics };
  }
}

/** Undefined where a limit or a token id is in the way. */
function unlessLimited<Result>(work: () => Result): Result | undefined {
  const { result, faults } = attempt(work);
  for (const { code } of faults) expect(code).toMatch(/^(limit_|sample_needs_token|export_needs_memory)/);
  return result;
}

/** Its samples, which it accepts. Its export agrees with it on them, and on texts that are nearly they. */
function samplesOf(grammar: Grammar, { exports = true } = {}): string[] {
  const samples = [1, 2].flatMap((seed) => unlessLimited(() => grammar.sample({ seed })) ?? []);
  for (const sample of samples)
    expect(unlessLimited(() => grammar.accepts(sample)) ?? true, sample).toBe(true);
  const gbnf = exports ? unlessLimited(() => grammar.toGbnf()) : undefined;
  if (gbnf === undefined) return samples;
  const exported = Grammar.fromGbnf(gbnf);
  for (const text of samples.flatMap(near))
    expect(unlessLimited(() => exported.accepts(text) === grammar.accepts(text)) ?? true, text).toBe(true);
  return samples;
}

const near = (text: string) =>
  [text, text.slice(1), text.slice(0, -1), text + text.slice(-1)].filter((each) => each.isWellFormed());

const GBNF_PIECES =
  words(String.raw`root rule1 ::= " "a" "" [ ] [^ [] [^] - [z-a] ( ) () | * + ? { } {2} {0} {3,1} {,2}
  , 9 < > <[1]> <a> ! # . \x \x41 \u00e9 \ud800 \U00110000 \n \] ; =`);
const gbnfSources = fc.oneof(
  randomGrammars([...'ab "é😀']).map(printGbnf),
  fc.constantFrom(...examplesOf('gbnf')),
);

fuzz('GBNF', {
  runs: 400,
  inputs: fc.oneof(
    gbnfSources,
    { weight: 4, arbitrary: mutatedTexts(gbnfSources, GBNF_PIECES) },
    soups([...GBNF_PIECES, ' ', '\n']).map((body) => `root ::= ${body}`),
  ),
  check(source) {
    const { result: grammar, faults } = attempt(() => Grammar.fromGbnf(source));
    expectWithin(source, grammar?.diagnostics ?? faults);
    const formatted = formatGbnf(source);
    if (!grammar) return 'refused';
    const samples = samplesOf(grammar);
    expect(formatted).toHaveProperty('text');
    expect(samplesOf(Grammar.fromGbnf(formatted['text']), { exports: false })).toEqual(samples);
    return 'read';
  },
});

const REGEX_PIECES =
  words(String.raw`a b 1 ( ) (?: (?= (?! (?<= (?<! (?<n> (?P<n> (?i) (?i: (?-s: [ ] [^ - | * + ? { } {2} {2,1}
  {,2} , ^ $ . \ \b \B \d \W \1 \k<n> \p{L} \p{ \P{Lu} \u{1f600} \ud83d \ude00 \x4 \cA \c \0 \A \Z \- /`);

function hostOf(source: string) {
  try {
    new RegExp(source, 'u');
    return hostVerdict(source, 'u', 'whole');
  } catch {
    return undefined;
  }
}

const regexSources = fc.oneof(regexes('all', true), fc.constantFrom(...examplesOf('regex')));

fuzz('regexes', {
  runs: 400,
  inputs: fc.oneof(regexSources, mutatedTexts(regexSources, REGEX_PIECES), soups(REGEX_PIECES, 7)),
  check(source) {
    const { result: grammar, faults } = attempt(() => Grammar.fromRegex(source));
    expectWithin(source, grammar?.diagnostics ?? faults);
    const host = hostOf(source);
    if (host) expect(faults.map(({ code }) => code)).not.toContain('regex_syntax');
    if (!grammar) return 'refused';
    // A Unicode property is hundreds of ranges in each state of an export.
    const texts = samplesOf(grammar, { exports: !/\\p/i.test(source) }).flatMap(near);
    // The host backtracks, and may take for ever over a long text.
    for (const text of texts)
      if (host && text.length < 16) expect(grammar.accepts(text), text).toBe(host(text));
    return 'read';
  },
});

const KEYWORDS =
  words(`type enum const $ref $defs definitions $id id $anchor $schema $dynamicRef $dynamicAnchor allOf anyOf
  oneOf not if then else properties patternProperties additionalProperties unevaluatedProperties propertyNames required
  dependencies dependentRequired minProperties items prefixItems additionalItems unevaluatedItems contains minContains
  minItems maxItems uniqueItems minLength maxLength pattern format minimum maximum exclusiveMinimum multipleOf nullable`);
const KEYWORD_VALUES = [
  ...words('string integer object array # #/properties/a #/allOf/0 #/%zz #a other.json // date uuid ( ^a+$'),
  ...[['a'], ['string', 'null'], { type: 'string' }, { $ref: '#' }, [{ $ref: '#' }], { a: { const: 1 } }],
];
const JSON_PIECES = words(
  String.raw`{ } [ ] : , " 0 - . e 9 e999 null true \u \ud800 // /* "a":1, "type":"string",`,
);
const YAML_PIECES = [
  ...words(`: - ? # & &a * *a <<: ! !!str !!set | > ' " [ ] { } , ~ .inf 0x1 %YAML`),
  '\n---\n',
  ': ',
  '- ',
  '  ',
];

const soundSchemas = fc.oneof(
  { weight: 3, arbitrary: randomSchemas() },
  fc.constantFrom(...examplesOf('schema').map((source) => parseYaml(source))),
);
const schemas = mutatedValues(soundSchemas, KEYWORDS, KEYWORD_VALUES);

/** Where the judge is known to depart from the specification, or to round. */
const BEYOND_THE_JUDGE =
  /"(\$\w+|id|nullable|format|multipleOf|dependencies|additionalItems|unevaluated\w+|__proto__|constructor|toString)"(?!:"#")|"exclusiveM\w+":[tf]|"items":\[|\d{15}|\de/;

const metaschema = new Ajv2020();

function expectValid(schema: unknown, value: unknown) {
  const text = JSON.stringify(schema);
  // Nor does it know what a loose schema means.
  if (BEYOND_THE_JUDGE.test(text) || !metaschema.validateSchema(schema as object)) return;
  let isValid = true;
  try {
    isValid = new Validator(JSON.parse(text), '2020-12').validate(value).valid;
  } catch {
    // It reads fewer spellings of a pattern, and follows a loop of references for ever.
  }
  expect(isValid, JSON.stringify(value)).toBe(true);
}

function checkSchema(json: string, source: string, compile: () => Grammar): FuzzOutcome {
  const { result: grammar, faults } = attempt(compile);
  expectWithin(source, faults);
  if (faults[0]?.code === 'schema_syntax') {
    expect(() => JSON.parse(json)).toThrow();
    return 'refused';
  }
  const schema = JSON.parse(json);
  expectPointersIn(schema, grammar?.diagnostics ?? faults);
  if (!grammar) return 'refused';
  expectWithin(json, grammar.diagnostics);
  for (const sample of samplesOf(grammar, { exports: json.length % 8 === 0 }))
    expectValid(schema, JSON.parse(sample));
  return 'read';
}

const toJson = (value: unknown) => JSON.stringify(value, null, 1);

fuzz('schemas in JSON', {
  runs: 400,
  inputs: fc.oneof(
    schemas.map(toJson),
    schemas.map(toJson),
    mutatedTexts(soundSchemas.map(toJson), JSON_PIECES),
  ),
  check: (text) => checkSchema(text.replace(/^\ufeff/, ' '), text, () => Grammar.fromJsonSchema(text)),
});

const yamlOf = (value: unknown) => toYaml(structuredClone(value));

fuzz('schemas in YAML', {
  runs: 300,
  inputs: fc.oneof(
    schemas.map(yamlOf),
    mutatedTexts(soundSchemas.map(yamlOf), YAML_PIECES),
    soups([...YAML_PIECES, 'a', '\n']),
  ),
  check(text) {
    const { result: document, faults } = attempt(() => readYaml(text, 'The schema'));
    expectWithin(text, faults);
    if (!document) return 'refused';
    expect(() => JSON.parse(document.json)).not.toThrow();
    return checkSchema(document.json, text, () =>
      placingFaults(document, () => Grammar.fromJsonSchema(document.json)),
    );
  },
});

const toolLists = fc.oneof(
  randomSchemas().map((schema) => [WEATHER, tool('g', { properties: { a: schema }, required: ['a'] })]),
  fc.constantFrom([tool('f'), tool('g')], ...examplesOf('tools').map((source) => parseYaml(source))),
);

fuzz('tool lists', {
  runs: 250,
  inputs: fc.record({
    tools: mutatedValues(
      toolLists,
      [...KEYWORDS, 'name', 'function', 'parameters'],
      KEYWORD_VALUES,
    ) as fc.Arbitrary<Tool[]>,
    format: fc.constantFrom(...TOOL_FORMAT_NAMES),
  }),
  check({ tools, format }) {
    const { result: grammar, faults } = attempt(() => Grammar.fromTools(tools, { format }));
    expectWithin('', grammar?.diagnostics ?? faults);
    expectPointersIn(tools, grammar?.diagnostics ?? faults);
    if (!grammar) return 'refused';
    const schemaOptions = { extraProperties: 'allow', whitespace: 'flexible' } as const;
    const { compiled } = prepare({ tools, format, choice: 'required', schemaOptions });
    for (const sample of samplesOf(grammar, { exports: false })) {
      const { calls } = parse(compiled, [sample]);
      expect(calls, sample).toMatchObject([{ complete: true }]);
      const called = tools.find((each) => each.function.name === calls[0].name);
      expectValid((called as Tool).function.parameters ?? { maxProperties: 0 }, calls[0].arguments);
    }
    return 'read';
  },
});

const modelFiles = fc.constant({
  name: 'a',
  context_size: 512,
  stopwords: ['<|end|>'],
  parameters: { model: 'a.gguf', seed: 1 },
  template: { chat: '{{.Input}}' },
  function: {
    disable_no_action: true,
    function_name_key: 'name',
    grammar: { prefix: '<call>', parallel_calls: true, mixed_mode: true, properties_order: 'name,arguments' },
  },
});
const LOCAL_AI_KEYS = words(`schema_type disable no_action_function_name function_arguments_key response_regex
  json_regex_match replace_function_results expect_strings_after_json use_tokenizer_template`);

fuzz("LocalAI's model files", {
  runs: 150,
  inputs: fc.oneof(
    mutatedValues(modelFiles, LOCAL_AI_KEYS, ['llama3.1', ['(?P<name>\\w+)\\((?P<arguments>.*)\\)']]).map(
      yamlOf,
    ),
    mutatedTexts(modelFiles.map(yamlOf), YAML_PIECES),
  ),
  check(text) {
    const { result, faults } = attempt(() => {
      const { function: localAi } = readLocalAiModel(text);
      return prepare({ format: 'generic', choice: 'required', localAi });
    });
    expectWithin(text, faults);
    if (!result) return 'refused';
    for (const sample of samplesOf(result.grammar, { exports: false }))
      expect(result.read(sample)[1], sample).toEqual([
        'f',
        expect.objectContaining({ city: expect.any(String) }),
      ]);
    return 'read';
  },
});
