import { expect, test } from 'vitest';
import { readLocalAiModel, toolInstructions, type LocalAiFunction } from '../index.ts';
import { parse, prepare, WEATHER } from '../testing/replies.ts';

const OSLO = ['f', { city: 'Oslo' }];
const CALL = '{"name": "f", "arguments": {"city": "Oslo"}}';
const TAGGED = '<function=f>{"city": "Oslo"}</function>';
const ANSWER = '{"name": "answer", "arguments": {"message": "Hi\\n\\ud83d\\ude00"}}';

function accepted(localAi: LocalAiFunction, replies: string[]) {
  const { grammar } = prepare({ localAi });
  return replies.filter((reply) => grammar.accepts(reply));
}

test('by default a reply is one JSON call, and a call of `answer` is text', () => {
  const { read } = prepare({ localAi: {} });
  expect([read(CALL), read(ANSWER)]).toEqual([['', OSLO], ['Hi\n😀']]);
  expect(accepted({}, ['Hi', `[${CALL}]`, TAGGED])).toEqual([]);
  expect(
    toolInstructions({ tools: [WEATHER], format: 'hermes', localAi: {} }, true, JSON.stringify),
  ).toContain('"answer"');
});

test('the no-action tool can be renamed or turned off, and never meets a required call', () => {
  const renamed = ANSWER.replace('answer', 'say');
  expect(accepted({ no_action_function_name: 'say' }, [ANSWER, renamed])).toEqual([renamed]);
  expect(accepted({ disable_no_action: true }, [ANSWER, CALL])).toEqual([CALL]);
  const strict = { ...WEATHER, function: { ...WEATHER.function, strict: true } };
  for (const setup of [{ choice: 'required' as const }, { tools: [strict] }])
    expect(prepare({ localAi: {}, ...setup }).grammar.accepts(ANSWER)).toBe(false);
});

test('the flags of mixed mode say where text may stand', () => {
  const replies = ['Hi', TAGGED, `Hi ${TAGGED}`, `${TAGGED} Bye`, '<function=f>{}</function>'];
  const mixed = (flags: object) =>
    accepted({ grammar: { schema_type: 'llama3.1', mixed_mode: true, ...flags } }, replies);
  expect(mixed({ no_mixed_free_string: true })).toEqual(replies.slice(0, 2));
  expect(mixed({})).toEqual(replies.slice(0, 3));
  expect(mixed({ expect_strings_after_json: true })).toEqual(replies.slice(0, 4));
  const { read } = prepare({ localAi: { grammar: { mixed_mode: true, expect_strings_after_json: true } } });
  expect(read(`See {this}: ${CALL} Bye`)).toEqual(['See {this}: Bye', OSLO]);
});

test('the prefix comes before one call as before several', () => {
  const localAi = { grammar: { parallel_calls: true, prefix: 'Calls:\n' } };
  const { read, grammar } = prepare({ localAi });
  expect(read(`Calls:\n[${CALL}, ${CALL}]`)).toEqual(['', OSLO, OSLO]);
  expect([read(`Calls:\n${CALL}`), grammar.accepts(CALL)]).toEqual([['', OSLO], false]);
});

test('the key names are used in the grammar and the parser', () => {
  const { read } = prepare({ localAi: { function_name_key: 'function', function_arguments_key: 'with' } });
  expect(read('{"function": "f", "with": {"city": "Oslo"}}')).toEqual(['', OSLO]);
});

test("with its grammar off, calls are in the model's own format", () => {
  expect(
    prepare({ localAi: { grammar: { disable: true } } }).read(`Hi\n<tool_call>\n${CALL}\n</tool_call>`),
  ).toEqual(['Hi', OSLO]);
});

test('response_regex finds calls in free text, if they fit a tool', () => {
  const response_regex = ['(?s)Action: (?P<name>\\w+)\\s+Input: (?P<arguments>\\{.*?\\})'];
  const { read } = prepare({ localAi: { response_regex, grammar: { mixed_mode: true } } });
  expect(read('Let me see.\nAction: f\nInput: {"city":\n"Oslo"}')).toEqual(['Let me see.', OSLO]);
  for (const text of ['Action: f\nInput: {"city": 1}', 'Action: g\nInput: {}'])
    expect(read(text)).toEqual([text]);
});

test('properties_order puts its keys first, and says that a call starts with its name', () => {
  const replies = ['{"n": 1, "city": "Oslo"}', '{"city": "Oslo", "n": 1}'].map(
    (values) => `{"name": "f", "arguments": ${values}}`,
  );
  expect(accepted({}, replies)).toEqual(replies);
  expect(accepted({ grammar: { properties_order: 'name, arguments, n' } }, replies)).toEqual([replies[0]]);
  const warningsOf = (properties_order: string) =>
    prepare({ localAi: { grammar: { properties_order } } }).grammar.diagnostics;
  expect(warningsOf('name,arguments')).toEqual([]);
  expect(warningsOf('arguments,name')).toMatchObject([
    { message: expect.stringContaining('starts with its name') },
  ]);
});

test('a setting that has no effect is a warning', () => {
  const { diagnostics } = prepare({ localAi: { xml_format_preset: 'glm-4.5' } as LocalAiFunction }).grammar;
  expect(diagnostics).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('xml_format_preset') },
  ]);
});

const FILE = `name: small
context_size: 2048
mmap: true
function:
  disable_no_action: true
  replace_llm_results: [{ key: a, value: b }]
  grammar:
    mixed_mode: true
    schema_type: llama3.1 # a comment
  response_regex:
  - <function=(?P<name>\\w+)>(?P<arguments>.*)</function>
stopwords:
- <|eot_id|>
template:
  chat: |
    {{.Input}}
`;

test('a model file gives its block and stop words, and says what has no effect', () => {
  const model = readLocalAiModel(FILE);
  expect(model).toMatchObject({ name: 'small', contextSize: 2048, stopwords: ['<|eot_id|>'] });
  expect(model.notes.join('\n')).toMatch(
    /replace_llm_results[^]*mmap[^]*Go templates \(`chat`\) are not run/,
  );
  expect(readLocalAiModel(`\ufeff${FILE.replaceAll('\n', '\r\n')}`)).toEqual(model);

  const { compiled, read } = prepare({ localAi: model.function });
  expect(read(TAGGED)).toEqual(['', OSLO]);
  expect(compiled.createParser().push('Hi')).toEqual([{ type: 'text', text: 'Hi' }]);
  expect(parse(compiled, '<function=f>{{"city": "Oslo"}}</function>').calls).toMatchObject([
    { arguments: OSLO[1], complete: true },
  ]);
});

test.each([
  ['name: a\nname: b', 'Line 2, column 1: The model file repeats the key `name`'],
  ['stopwords: &a [*a]', 'holds itself'],
  ['- name: a', 'must be a mapping'],
  ['stopwords: end', '`stopwords` must be a list of strings'],
  ['function: { grammar: { mixed_mode: often } }', '`function.grammar.mixed_mode` must be true or false'],
  ['function: { response_regex: ["(?P<name>"] }', 'cannot be read'],
  ['function: { response_regex: ["(.*)"] }', 'no group named `name`'],
  ['function: { response_regex: ["(?P<name>[[:alpha:]])"] }', '`[:alpha:]` is not supported'],
])('%s is refused', (file, message) => {
  expect(() => readLocalAiModel(file)).toThrow(message);
});

test('a fault at the end of a model file lies within it', () => {
  const diagnostics = [expect.objectContaining({ code: 'localai_invalid', from: 8, to: 8 })];
  expect(() => readLocalAiModel('name: [a')).toThrow(expect.objectContaining({ diagnostics }));
});
