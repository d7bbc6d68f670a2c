import { describe, expect, test } from 'vitest';
import { Grammar, Matcher, Vocabulary } from '../../index.ts';
import { allowedIds } from '../../testing/vocabularies.ts';
import { errorOf } from '../../ir/testing/refusal.ts';
import {
  detectToolFormat,
  templateCallId,
  TOOL_FORMAT_NAMES,
  toolInstructions,
  writeCalls,
  writeResult,
  type ToolFormatName,
} from './index.ts';
import { parse, prepare, tool, WEATHER } from './testing/replies.ts';

const OSLO = { city: 'Oslo', n: 2 };
const JSON_TEXT = '{"city": "Oslo", "n": 2}';
const NAMED = `{"name": "f", "arguments": ${JSON_TEXT}}`;
const CALLS: Record<ToolFormatName, string> = {
  json: NAMED,
  'llama3.1': `<function=f>${JSON_TEXT}</function>`,
  'llama-json': `{"name": "f", "parameters": ${JSON_TEXT}}`,
  hermes: `<tool_call>\n${NAMED}\n</tool_call>`,
  'qwen-xml':
    '<tool_call>\n<function=f>\n<parameter=city>\nOslo\n</parameter>\n<parameter=n>\n2\n</parameter>\n</function>\n</tool_call>',
  mistral: `[TOOL_CALLS][{"name": "f", "arguments": ${JSON_TEXT}, "id": "a1b2c3d4e"}]`,
  'mistral-small': `[TOOL_CALLS]f[CALL_ID]a1b2c3d4e[ARGS]${JSON_TEXT}`,
  ministral: `[TOOL_CALLS]f[ARGS]${JSON_TEXT}`,
  'deepseek-r1': `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>f\n\`\`\`json\n${JSON_TEXT}\n\`\`\`<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  'phi-4-mini': `<|tool_call|>[${NAMED}]<|/tool_call|>`,
  functools: `functools[${NAMED}]`,
  'gemma-4': '<|tool_call>call:f{city:<|"|>Oslo<|"|>,n:2}<tool_call|>',
  'function-gemma': '<start_function_call>call:f{city:<escape>Oslo<escape>,n:2}<end_function_call>',
  granite: `<|tool_call|>[${NAMED}]`,
  lfm2: '<|tool_call_start|>[f(city="Oslo", n=2)]<|tool_call_end|>',
  generic: `{"tool_call": ${NAMED}}`,
};

describe.each(TOOL_FORMAT_NAMES)('%s', (format) => {
  const call = CALLS[format];
  const written = (...values: Record<string, unknown>[]) =>
    writeCalls(
      { tools: [WEATHER], format },
      values.map((given) => ({ id: 'a1b2c3d4e', name: 'f', arguments: given })),
    );
  const hello = format === 'generic' ? '{"response": "Hello"}' : 'Hello';

  test('fromTools holds a call to its name and schema', () => {
    const grammar = Grammar.fromTools([WEATHER], { format });
    expect(written(OSLO)).toBe(call);
    expect(grammar.accepts(call)).toBe(true);
    const wrong = [
      call.replace(/\bf\b/, 'g'),
      written({ n: 2 }),
      written({ ...OSLO, n: 0 }),
      written(OSLO, OSLO),
      hello,
      '',
    ];
    expect(wrong.filter((text) => grammar.accepts(text))).toEqual([]);
  });

  test('parallel calls export as GBNF', () => {
    const exported = Grammar.fromGbnf(Grammar.fromTools([WEATHER], { format, parallel: true }).toGbnf());
    expect(exported.accepts(written(OSLO, OSLO))).toBe(true);
    expect(exported.accepts(written(OSLO, { n: 1 }))).toBe(false);
  });

  test('auto permits prose, none forbids calls, required and named force one', () => {
    const tools = [WEATHER, tool('g')];
    const auto = prepare({ tools, format });
    expect([auto.read(hello), auto.read(call)]).toEqual([['Hello'], ['', ['f', OSLO]]]);
    const none = prepare({ tools, format, choice: 'none' });
    expect([none.read('Hello'), none.grammar.accepts(call)]).toEqual([['Hello'], false]);
    expect(prepare({ tools, format, choice: 'required' }).grammar.accepts(hello)).toBe(false);
    const named = (name: string) =>
      prepare({ tools, format, choice: { type: 'function', function: { name } } }).grammar;
    expect([named('f').accepts(call), named('g').accepts(call), named('f').accepts(hello)]).toEqual([
      true,
      false,
      false,
    ]);
  });

  test('with an answer schema, the reply is calls or an answer, even one that looks like a call', () => {
    const { read, grammar } = prepare({ format, answer: { source: { type: 'object', required: ['name'] } } });
    const answer = '{"name": "f", "arguments": "<tool_call>"}';
    const isWrapped = ['json', 'llama-json', 'generic'].includes(format);
    expect(read(isWrapped ? `{"response": ${answer}}` : answer)).toEqual([answer]);
    expect(read(call)).toEqual(['', ['f', OSLO]]);
    expect(grammar.accepts(hello)).toBe(false);
  });

  test('arguments come in any order, each at most once', () => {
    const { read, grammar } = prepare({ format });
    expect(read(written({ n: 2, city: 'Oslo' }))).toEqual(['', ['f', OSLO]]);
    expect(grammar.accepts(written({ city: 'Oslo', twice: 'Rome' }).replace('twice', 'city'))).toBe(false);
  });

  test('a closing marker inside a string does not end the call', () => {
    const city = `${call.slice(-12)} </tool_call> </function> "} \\ 😀\n`;
    expect(prepare({ format, parallel: true }).read(written({ city }, OSLO))).toEqual([
      '',
      ['f', { city }],
      ['f', OSLO],
    ]);
  });

  test('each argument is decoded once, by its schema', () => {
    const properties = {
      unit: { anyOf: [{ const: 'c' }, { const: '"f"' }] },
      zip: { type: 'string' },
      low: { type: ['string', 'integer'], minimum: 5 },
      high: { type: ['string', 'integer'], minimum: 5 },
      deep: { type: 'array' },
    };
    const values = { unit: '"f"', zip: '12', low: '3', high: 7, deep: [{ 'a:b': null, '': ['1'] }] };
    expect(prepare({ format, tools: [tool('f', { properties })] }).read(written(values))).toEqual([
      '',
      ['f', values],
    ]);
  });

  test('a call that is cut off anywhere is never complete, and never text', () => {
    const { compiled } = prepare({ format });
    const endOfCall = call.replace(
      /(\]|\]<\|(\/tool_call|tool_call_end)\|>|<｜tool▁calls▁end｜>|(?<=^\{"tool_call".*)\})$/,
      '',
    ).length;
    for (let length = 0; length < endOfCall; length++) {
      const { text, calls } = parse(compiled, call.slice(0, length), true);
      expect([text, calls.filter(({ complete }) => complete)]).toEqual(['', []]);
    }
    const { calls } = parse(compiled, [call.slice(0, call.indexOf('Oslo') + 2)], true);
    expect(calls).toMatchObject([
      { name: 'f', arguments: {}, argumentsText: '{"city": "Os', complete: false },
    ]);
  });
});

test('text that might start a marker is held back, and sent once it does not', () => {
  const parser = prepare({}).compiled.createParser();
  expect(parser.push('a <tool')).toEqual([{ type: 'text', text: 'a' }]);
  expect(parser.push('s> <')).toEqual([{ type: 'text', text: ' <tools>' }]);
  expect(parser.finish(false)).toEqual([{ type: 'text', text: ' <' }]);
});

test('a call streams its name and then its arguments, after the prose', () => {
  const parser = prepare({}).compiled.createParser();
  expect(parser.push('One moment.\n\n<tool_call>\n{"name": "f", "arguments": {"ci')).toEqual([
    { type: 'text', text: 'One moment.' },
    { type: 'call-start', index: 0, name: 'f' },
    { type: 'call-arguments', index: 0, text: '{"ci' },
  ]);
  expect(parser.finish(false)).toMatchObject([{ type: 'call-end', call: { complete: false } }]);
});

test("the first event of a call has the model's id, unless that is a repeat", () => {
  const call = CALLS.mistral.slice('[TOOL_CALLS]['.length, -1);
  const { events } = parse(
    prepare({ format: 'mistral', parallel: true }).compiled,
    `[TOOL_CALLS] [${call}, ${call}]`,
  );
  expect(events.flatMap((event) => (event.type === 'call-start' ? [event.id] : []))).toEqual([
    'a1b2c3d4e',
    undefined,
  ]);
});

test('a later argument may decide what an earlier one means', () => {
  const branch = (kind: string, type: string) => ({
    properties: { v: { type }, kind: { const: kind } },
    required: ['v', 'kind'],
  });
  const tools = [tool('f', { oneOf: [branch('zip', 'string'), branch('count', 'integer')] })];
  const { read } = prepare({ format: 'qwen-xml', tools });
  for (const values of [
    { v: '12', kind: 'zip' },
    { v: 12, kind: 'count' },
  ])
    expect(read(writeCalls({ format: 'qwen-xml', tools }, [{ name: 'f', arguments: values }]))).toEqual([
      '',
      ['f', values],
    ]);
});

test('control tokens are allowed where the format names them, and not in text or strings', () => {
  const specials = ['[TOOL_CALLS]', '[ARGS]', '[INST]', '</s>'];
  const vocab = Object.fromEntries(['f', '{"city":', 'Ġ"', 'Hi'].map((piece, id) => [piece, id]));
  const added_tokens = specials.map((content, index) => ({ id: 4 + index, content, special: true }));
  const json = { model: { type: 'BPE', vocab }, decoder: { type: 'ByteLevel' }, added_tokens };
  const matcher = new Matcher(
    prepare({ format: 'ministral' }).grammar,
    Vocabulary.fromTokenizerJson(json, { eog: [7] }),
  );
  const controlsAfter = (...tokens: number[]) => {
    expect(tokens.every((token) => matcher.accept(token))).toBe(true);
    return allowedIds(matcher).flatMap((id) => specials[id - 4] ?? []);
  };
  expect([controlsAfter(3), controlsAfter(4, 0), controlsAfter(5, 1, 2, 3)]).toEqual([
    ['[TOOL_CALLS]', '</s>'],
    ['[ARGS]'],
    [],
  ]);
});

test('a tool with no parameters, or an empty list of them, takes no arguments', () => {
  const { read, grammar } = prepare({
    format: 'llama3.1',
    tools: [tool('a'), tool('b', { type: 'object', properties: {}, required: [] })],
  });
  for (const name of 'ab') {
    expect(read(`<function=${name}>{}</function>`)).toEqual(['', [name, {}]]);
    expect(grammar.accepts(`<function=${name}>{"x": 1}</function>`)).toBe(false);
  }
});

describe('faults', () => {
  const BROKEN = tool('broken', { properties: { a: { $ref: '#/$defs/lost' } } });

  test('each faulty tool is named, with the path in its schema', () => {
    const tools = [WEATHER, BROKEN, tool('odd', { properties: { n: { minimum: 'one' } } })];
    const { message, diagnostics } = errorOf(() => Grammar.fromTools(tools, { format: 'json' }));
    expect(message).toMatch(/^Tool `broken`: `\$ref` at #\/properties\/a\/\$ref /);
    expect(diagnostics.map(({ pointer }) => pointer)).toEqual([
      '/1/function/parameters/properties/a/$ref',
      '/2/function/parameters/properties/n/minimum',
    ]);
  });

  test('a faulty tool that cannot be called does no harm', () => {
    const { read } = prepare({
      tools: [BROKEN, WEATHER],
      choice: { type: 'function', function: { name: 'f' } },
    });
    expect(read(CALLS.hermes)).toEqual(['', ['f', OSLO]]);
  });

  test.each([
    ['gemma-4', '<|"|>'],
    ['qwen-xml', 'a\n</parameter>'],
  ] as const)('%s refuses a constant that it cannot write', (format, value) => {
    const tools = [tool('f', { properties: { mark: { enum: ['a', value] } } })];
    expect(errorOf(() => Grammar.fromTools(tools, { format })).message).toMatch(
      /^Tool `f`: `mark` at #\/properties\/mark .* no escapes/,
    );
  });

  test.each([
    [[], { format: 'json' }, 'at least one tool'],
    [[null], { format: 'json' }, 'The tool at index 0 must have the form'],
    [[tool('a b')], { format: 'json' }, 'Tool `a b` at index 0 needs a `name`'],
    [[WEATHER, WEATHER], { format: 'json' }, 'Tool `f` at index 1 has the name of an earlier tool'],
    [[tool('f', { type: 'string' })], { format: 'json' }, 'is not "object"'],
    [[tool('f', { enum: [1] })], { format: 'json' }, 'Tool `f`: The schema allows no value'],
    [[WEATHER], { format: 'xml' }, 'not `xml`'],
    [[WEATHER], undefined, 'The tool format must be one of'],
    [[WEATHER], { format: 'json', parallel: 2 }, '`parallel` must be a boolean'],
    [[WEATHER], { format: 'json', paralel: true }, 'no schema option `paralel`'],
  ])('%j with %j', (tools, options, message) => {
    expect(errorOf(() => Grammar.fromTools(tools as never, options as never)).message).toContain(message);
  });

  test('a choice must name a tool', () => {
    expect(() => prepare({ choice: { type: 'function', function: { name: 'g' } } })).toThrow('names `g`');
  });
});

test('a format is found from the markers in a template', () => {
  const templates = TOOL_FORMAT_NAMES.map((format) => `<|start_header_id|>${CALLS[format]}`);
  const unmarked = ['json', 'llama-json', 'phi-4-mini', 'granite'];
  expect(templates.map(detectToolFormat)).toEqual(
    TOOL_FORMAT_NAMES.map((format) => (unmarked.includes(format) ? 'generic' : format)),
  );
  expect(
    ['<|start_header_id|>ipython', '<|tool|>{{ tools }}<|/tool|>', '<|start_of_role|><|tool_call|>'].map(
      detectToolFormat,
    ),
  ).toEqual(['llama-json', 'phi-4-mini', 'granite']);
});

describe('prompts', () => {
  test('say only what the template leaves out', () => {
    const generic = toolInstructions({ tools: [WEATHER], format: 'generic' }, false, JSON.stringify);
    for (const text of ['"city"', '{"tool_call": {"name": ', '"response"']) expect(generic).toContain(text);
    expect(toolInstructions({ tools: [WEATHER], format: 'hermes' }, true, JSON.stringify)).toBe('');
    expect(
      toolInstructions({ tools: [WEATHER], format: 'generic', choice: 'none' }, false, JSON.stringify),
    ).toBe('');
  });

  test('carry results and ids', () => {
    expect(writeResult({ name: 'f', content: 'a,\n b' })).toBe(
      '{"tool_response": {"tool": "f", "content": "a,\\n b"}}',
    );
    const ids = ['call_1', 'call_2', '', 'a1b2c3d4e'].map(templateCallId);
    expect([new Set(ids).size, ids[3]]).toEqual([4, 'a1b2c3d4e']);
    for (const id of ids) expect(id).toMatch(/^[a-zA-Z0-9]{9}$/);
  });
});
