import { describe, expect, it } from 'vitest';
import { generateMeaning } from '../testing/meaning-model.ts';

const [STRING, NUMBER, INTEGER] = ['string', 'number', 'integer'].map((type) => ({ type }));
const object = (properties, required = Object.keys(properties)) => ({ type: 'object', properties, required });
const list = (items, more = {}) => ({ type: 'array', items, ...more });
const format = (name) => ({ type: 'string', format: name });
const LONG = 'an item that is long enough to be streamed, were it not the same as another';
const wishes = ({ overruled }) =>
  Object.fromEntries(overruled.map(({ pointer, wanted }) => [pointer, wanted]));

describe('a value that the model spells otherwise', () => {
  it.each([
    [STRING, '"Press the "Save" button"', '"Press the \\"Save\\" button"'],
    [STRING, '"He said "hi", then left"', '"He said \\"hi\\", then left"'],
    [STRING, '"a 27" screen"', '"a 27\\" screen"'],
    [STRING, '""Go" she said"', '"\\"Go\\" she said"'],
    [STRING, '"say "when""', '"say \\"when\\""'],
    [STRING, '"one\ntwo\tthree"', '"one\\ntwo\\tthree"'],
    [STRING, '"C:\\Users\\me"', '"C:\\\\Users\\\\me"'],
    [STRING, "'single'", '"single"'],
    [STRING, '"sure" // a comment\n', '"sure"'],
    [STRING, '48213', '"48213"'],
    [STRING, '02134', '"02134"'],
    [STRING, '["only"]', '"only"'],
    [STRING, '\n"\\u0061"', '"a"'],
    [INTEGER, '"48213"', '48213'],
    [INTEGER, '20.0', '20'],
    [INTEGER, '1.5e3', '1500'],
    [INTEGER, '"1234567890123456789"', '1234567890123456789'],
    [NUMBER, '2,499.50', '2499.5'],
    [NUMBER, '"$1,200"', '1200'],
    [NUMBER, '"1.234,56 €"', '1234.56'],
    [NUMBER, '"0,125"', '0.125'],
    [NUMBER, '"1 200,300"', '1200.3'],
    [NUMBER, '"1.234.567"', '1234567'],
    [NUMBER, '"1.500 €"', '1500'],
    [NUMBER, '"$1.500"', '1.5'],
    [NUMBER, '"2,499 EUR"', '2499'],
    [{ ...STRING, pattern: '^\\d+\\.\\d\\d$' }, '"$1,200.50"', '"1200.50"'],
    [{ type: 'boolean' }, '1', 'true'],
    [NUMBER, '.5', '0.5'],
    [{ type: 'boolean' }, 'True', 'true'],
    [{ type: 'boolean' }, '"no"', 'false'],
    [{ type: ['integer', 'null'] }, '"N/A"', 'null'],
    [{ enum: ['EUR', 'USD', 'egp'] }, '"eur"', '"EUR"'],
    [{ enum: ['in_progress', 'In review'] }, '"In Progress"', '"in_progress"'],
    [{ enum: [1, 2, 3] }, '"2"', '2'],
    [{ type: 'string', pattern: '^[a-z-]+$' }, '"New York"', '"new-york"'],
    [{ type: 'string', pattern: '^\\d{10}$' }, '"(555) 123-4567"', '"5551234567"'],
    [format('date'), '"3 March 2026"', '"2026-03-03"'],
    [format('date'), '"Tuesday, Mar 3rd, 2026"', '"2026-03-03"'],
    [format('date'), '"14. Oktober 2026"', '"2026-10-14"'],
    [format('date'), '"12/25/2026"', '"2026-12-25"'],
    [format('date-time'), '"2026-03-03 2:30 pm UTC"', '"2026-03-03T14:30:00Z"'],
    [format('duration'), '"1 hour and 45 seconds"', '"PT1H45S"'],
  ])('under %j is respelt from %s to %s', async (schema, meant, written) => {
    const result = await generateMeaning(`{"k": ${meant}, "w": 9}`, {
      schema: object({ k: schema, w: INTEGER }),
    });
    expect(result).toMatchObject({ text: `{"k": ${written}, "w": 9}`, overruled: [], finishReason: 'stop' });
  });

  it.each([
    ['{\n  "k": "x",\n  "w": [\n    1,\n    2\n  ]\n}', '{"k": "x", "w": [1, 2]}'],
    ['```json\n{\n  "w": [3]\n}\n```', '{"w": [3]}'],
    ['{ }', '{}'],
    ['{"K": "x"}', '{"k": "x"}'],
    ['{"k": null, "w": [4]}', '{"w": [4]}'],
  ])('keeps the members of %j', async (meant, text) => {
    const result = await generateMeaning(meant, { schema: object({ k: STRING, w: list(INTEGER) }, []) });
    expect(result).toMatchObject({ text, overruled: [] });
  });

  it.each([
    ['k: Zoë says: hi\nw: 5', 'k: "Zoë says: hi"\nw: 5'],
    ['k: "Go" she said\nw: 5', 'k: "\\"Go\\" she said"\nw: 5'],
    ['k: 0042\nw: "5"', 'k: "0042"\nw: 5'],
    ["k: 'it''s'\nw: 5", 'k: "it\'s"\nw: 5'],
    ['k: |\n  one\n  two\nw: 5', 'k: "one\\ntwo"\nw: 5'],
    ['```yaml\nw: 5\n\nk: yes\n```', 'w: 5\nk: "yes"'],
    ['l:\n- x\n- y\n- z\nw: 5', 'l:\n  - x\n  - "y"\n  - z\nw: 5'],
    ['k: [URGENT] fix it\nw: 5', 'k: "[URGENT] fix it"\nw: 5'],
    ['k: one\n  two\nw: 5', 'k: "one two"\nw: 5'],
    ['l:\n  - Note: call me\n  - z\nw: 5', 'l:\n  - "Note: call me"\n  - z\nw: 5'],
    ['k:\nw: 5', 'w: 5'],
    ['k: Boston, w: 5', 'k: Boston\nw: 5'],
    ['k: Boston, zip: 7\nw: 5', 'k: "Boston, zip: 7"\nw: 5'],
    ['l: [x, "b], c", it\'s ]\nw: 5', 'l:\n  - x\n  - "b], c"\n  - it\'s\nw: 5'],
  ])('in YAML, is respelt from %j', async (meant, text) => {
    const schema = object({ k: STRING, w: INTEGER, l: list(STRING) }, []);
    expect(await generateMeaning(meant, { schema, as: 'yaml' })).toMatchObject({ text, overruled: [] });
  });

  it.each([
    ['k: 7', 'k:\n  - 7', { as: 'yaml' }],
    ['{\n}', '{}', { schemaOptions: { whitespace: 'indented' } }],
    ['{\n  "w": 1\n, "z": 2}', '{\n  "w": 1,\n  "z": 2\n}', { schemaOptions: { whitespace: 'indented' } }],
    [
      '{\n  "k": [\n    1\n ,2]}',
      '{\n  "k": [\n    1,\n    2\n  ]\n}',
      { schemaOptions: { whitespace: 'indented' } },
    ],
  ])('is not lost to the white space in %j', async (meant, text, fields) => {
    const means = (output) => [meant, text].find((one) => one.startsWith(output))?.slice(output.length);
    const schema = object({ k: list(INTEGER), w: INTEGER, z: INTEGER }, []);
    expect(await generateMeaning(means, { schema, ...fields })).toMatchObject({ text, overruled: [] });
  });

  it.each([
    ['[1, 2]', list(INTEGER), '- 1\n- 2'],
    ['- [1, 2]', list(list(INTEGER)), '- - 1\n  - 2'],
    ['```yaml\n- 1\n```', list(INTEGER), '- 1'],
  ])('in YAML, keeps the first item of %j', async (meant, schema, text) => {
    const means = (output) => [meant, text].find((one) => one.startsWith(output))?.slice(output.length);
    expect(await generateMeaning(means, { schema, as: 'yaml' })).toMatchObject({ text, overruled: [] });
  });

  it('in YAML, is not emptied where the model starts it as JSON', async () => {
    const means = (output) =>
      ['{\n  "w": 5\n}', 'w: 5'].find((text) => text.startsWith(output))?.slice(output.length);
    const result = await generateMeaning(means, {
      schema: object({ k: STRING, w: INTEGER }, []),
      as: 'yaml',
    });
    expect(result).toMatchObject({ text: 'w: 5', overruled: [] });
  });

  it.each([
    ['hermes', '<tool_call>\n{"name": "f", "arguments": {"k": "eur", "w": "12", "z": 700}}\n</tool_call>'],
    ['generic', '{"tool_call": {"name": "f", "arguments": {\n  "k": "eur",\n  "w": "12",\n  "z": 700\n}}}'],
    ['lfm2', '<|tool_call_start|>[f(k=\'eur\', w="12", z=700)]<|tool_call_end|>'],
    ['gemma-4', '<|tool_call>call:f{k:<|"|>eur<|"|>,w:<|"|>12<|"|>,z:700}<tool_call|>'],
    [
      'qwen-xml',
      '<tool_call>\n<function=f>\n<parameter=k>\neur\n</parameter>\n<parameter=w>\n12.0\n</parameter>\n<parameter=z>\n700\n</parameter>\n</function>\n</tool_call>',
    ],
  ])('is respelt or left out in the arguments of a %s call', async (toolFormat, meant) => {
    const parameters = object({ k: { enum: ['EUR', 'egp'] }, w: INTEGER, z: { ...INTEGER, maximum: 99 } }, [
      'k',
      'w',
    ]);
    const tools = [{ type: 'function', function: { name: 'f', parameters } }];
    const { toolCalls, overruled } = await generateMeaning(meant, {
      tools,
      toolFormat,
      toolChoice: 'required',
    });
    expect(toolCalls.map((call) => call.arguments)).toEqual([{ k: 'EUR', w: 12 }]);
    expect(overruled).toMatchObject([{ call: 0, pointer: '/z', wanted: '700' }]);
  });

  it('keeps its quotes in the text of a reply that could have been a call', async () => {
    const tools = [{ type: 'function', function: { name: 'f' } }];
    const result = await generateMeaning('{"response": "Press "Save" now"}', {
      tools,
      toolFormat: 'generic',
    });
    expect(result.text).toBe('Press "Save" now');
  });
});

describe('a backslash that the model copies from the input', () => {
  it.each([
    [String.raw`C:\temp\new`, String.raw`Open "C:\temp\new".`, String.raw`C:\temp\new`],
    [String.raw`C:\Users\new`, String.raw`Open C:\Users\new`, String.raw`C:\Users\new`],
    [String.raw`2 \times 3`, String.raw`It is 2 \times 3`, String.raw`2 \times 3`],
    [String.raw`one\ntwo`, String.raw`{"k": "one\ntwo"}`, 'one\ntwo'],
    [String.raw`one \ntwo`, String.raw`End lines with \n here`, 'one \ntwo'],
  ])('in %s, after %s', async (meant, prompt, k) => {
    const means = (output) => `{"k": "${meant}"}`.slice(output.replaceAll('\\\\', '\\').length);
    const { text, overruled } = await generateMeaning(means, { schema: object({ k: STRING }), prompt });
    expect([JSON.parse(text), overruled]).toEqual([{ k }, []]);
  });
});

describe('a needless spelling that only one branch takes', () => {
  const either = (strict, loose) => ({
    anyOf: [object({ k: strict, w: INTEGER }), object({ k: loose, z: INTEGER })],
  });

  it.each([
    [{ enum: ['café', 'tea'] }, STRING, '"caf\\u00e9"', '"café"'],
    [{ enum: ['😀/', 'tea'] }, STRING, '"\\ud83d\\ude00\\/"', '"😀/"'],
    [INTEGER, NUMBER, '3.0', '3'],
    [INTEGER, NUMBER, '\n 2e1', '20'],
  ])('does not rule out %j beside %j', async (strict, loose, meant, written) => {
    const [own, plain] = [meant, written].map((k) => `{"k": ${k}, "w": 9}`);
    const means = (output) => {
      const text = [own, plain, own.replace('\\ud83d\\ude00', '😀')].find((one) => one.startsWith(output));
      return text?.slice(output.length);
    };
    const result = await generateMeaning(means, { schema: either(strict, loose) });
    expect(result).toMatchObject({ text: plain, overruled: [] });
  });

  it('is kept where it rules nothing out', async () => {
    const meant = '{"k": "caf\\u00e9", "w": 2.50}';
    expect((await generateMeaning(meant, { schema: object({ k: STRING, w: NUMBER }) })).text).toBe(meant);
  });
});

describe('an answer of one scalar that is given in a sentence', () => {
  const run = (meant, schema, prompt = 'What is 12 + 30?') =>
    generateMeaning((output) => (meant.startsWith(output) ? meant.slice(output.length) : ''), {
      schema,
      prompt,
    });

  it.each([
    ['12 + 30 = 42', INTEGER, '42'],
    ['First add 2 and 0.\nSo the sum is **1,042**.', INTEGER, '1042'],
    ['It fell to -7 overnight.', INTEGER, '-7'],
    ['No, it is not 1.', { type: 'boolean' }, 'false'],
    ['It is In Progress, not done.', { enum: ['done', 'in_progress'] }, '"in_progress"'],
    ['It was sent on 3 March 2026.', format('date'), '"2026-03-03"'],
  ])('is taken from %j', async (meant, schema, text) => {
    expect(await run(meant, schema)).toMatchObject({ text, overruled: [] });
  });

  it.each([
    ['It is not done.', { enum: ['done', 'open'] }],
    ['Either done or open will do.', { enum: ['done', 'open'] }],
    ['Somewhere between 5 and 9.', { enum: [5, 9] }],
  ])('is listed where %j leaves it in doubt', async (meant, schema) => {
    expect(wishes(await run(meant, schema))).toEqual({ '': meant });
  });

  it('fails if it is a copied number out of range', async () => {
    const failing = run('The total is 2499.00.', { ...NUMBER, maximum: 1000 }, 'Total: 2499.00');
    await expect(failing).rejects.toMatchObject({ code: 'value_out_of_range', wanted: '2499.00' });
  });
});

describe('a value that no valid one equals', () => {
  const atMost = { ...NUMBER, minimum: 0, maximum: 1000 };
  const run = (meant, schema, required, fields = {}) =>
    generateMeaning(`{"k": ${meant}, "w": 9}`, {
      schema: object({ k: schema, w: INTEGER }, required),
      ...fields,
    });

  it.each([
    ['International Brotherhood of Electrical Workers', 30, 'International Brotherhood of'],
    ['one, two, three', 9, 'one, two'],
    [`${'word '.repeat(30)}end`, 102, 'word '.repeat(20).trim()],
  ])('ends %j at a word, within %i', async (meant, maxLength, kept) => {
    const means = (output) =>
      (output.endsWith('9}') ? '' : undefined) ?? `{"k": "${meant}", "w": 9}`.slice(output.length);
    const result = await generateMeaning(
      (output) => (/"w":/.test(output) ? ' 9}'.slice(output.split('"w":')[1].length) : means(output)),
      { schema: object({ k: { ...STRING, maxLength }, w: INTEGER }) },
    );
    expect(JSON.parse(result.text)).toEqual({ k: kept, w: 9 });
    expect(wishes(result)).toEqual({ '/k': meant });
  });

  it.each([
    [atMost, '2499.00'],
    [atMost, '-59.99'],
    [{ ...INTEGER, minimum: 0, maximum: 100 }, '1000'],
    [INTEGER, '2.5'],
    [{ enum: ['USD', 'EUR'] }, '"UAH"'],
    [{ enum: ['New', 'Old'] }, '"New York"'],
    [{ ...STRING, pattern: '^\\d{4}$' }, '"12345"'],
    [format('date'), '"3rd Tuesday of March 2026"'],
    [format('time'), '"10:00-11:00"'],
    [NUMBER, '"1.085 EUR"'],
    [NUMBER, '"5 million"'],
    [{ enum: ['A', 'B'] }, '"A-"'],
    [{ enum: ['3.1', '3.9'] }, '"3.10"'],
    [{ ...STRING, maxLength: 4 }, '"10000"'],
    [{ ...STRING, maxLength: 10 }, '"Jean-Pierre"'],
    [{ ...STRING, pattern: '^\\d{4}$' }, '"02134"'],
    [{ ...STRING, pattern: '^\\d+$' }, '"1 234 567.89"'],
    [{ anyOf: [atMost, list(NUMBER)] }, '2499'],
    [format('date'), '"next Tuesday"'],
  ])('under %j makes %s null, or leaves it out', async (schema, meant) => {
    const wanted = { '/k': meant.replaceAll('"', '') };
    const optional = await run(meant, schema, ['w']);
    expect([optional.text, wishes(optional)]).toEqual(['{"w": 9}', wanted]);
    const nullable = await run(meant, { anyOf: [schema, { type: 'null' }] });
    expect([nullable.text, wishes(nullable)]).toEqual(['{"k": null, "w": 9}', wanted]);
    expect(nullable.overruled[0].probability).toBeGreaterThan(0.9);
    expect(nullable.fields['/k'].confidence).toBeLessThan(0.1);
  });

  it.each([
    ['2499.00', 'The total is $2,499.00.'],
    ['2499', 'Le total est de 2 499,00 €.'],
    ['2499', 'Es sind 2.499 Euro.'],
    ['-59.99', 'A balance of -59.99'],
  ])('fails for a required %s that is in the input, unless asked only to report', async (wanted, prompt) => {
    const error = {
      code: 'value_out_of_range',
      pointer: '/k',
      wanted,
      message: expect.stringContaining(`${wanted} for /k`),
    };
    await expect(run(wanted, atMost, undefined, { prompt })).rejects.toMatchObject(error);
    expect(wishes(await run(wanted, atMost, undefined, { prompt, whenOverruled: 'report' }))).toEqual({
      '/k': wanted,
    });
    expect(wishes(await run(wanted, atMost, undefined, { prompt: 'Guess.' }))).toEqual({ '/k': wanted });
  });

  it.each([
    ['k: 2499\nw: 9', object({ k: atMost, w: INTEGER }), '/k'],
    ['- k: 2499', list(object({ k: atMost })), '/0/k'],
    ['l:\n  k: 2499', object({ l: { ...object({ k: atMost }), type: ['object', 'null'] } }), '/l/k'],
  ])('in YAML, fails for the required first member of %j', async (meant, schema, pointer) => {
    const failing = generateMeaning(meant, { schema, as: 'yaml', prompt: '2499' });
    await expect(failing).rejects.toMatchObject({ code: 'value_out_of_range', pointer });
  });

  it('fails in every case if asked to', async () => {
    const failing = run('"JPY"', { enum: ['USD', 'EUR'] }, [], { whenOverruled: 'fail' });
    await expect(failing).rejects.toMatchObject({ code: 'value_overruled', pointer: '/k', wanted: 'JPY' });
  });

  it('compares whole values, and not their first tokens', async () => {
    // After the blocked Z the model has no idea, but it can finish only one of the members.
    const means = (output) =>
      ({ '"': 'Z"', '"Z': '"', '"Z"': '' })[output] ??
      ('"bbb"'.startsWith(output) ? '"bbb"'.slice(output.length) : undefined);
    const result = await generateMeaning(means, { schema: { enum: ['aaa', 'bbb', 'ccc'] } });
    expect([result.text, wishes(result)]).toEqual(['"bbb"', { '': 'Z' }]);
    expect(result.fields[''].confidence).toBeGreaterThan(0.9);
  });

  it.each([
    [list({ enum: ['a', 'c'] }), '["a", "b", "c"]', '["a", "c"]', { '/1': 'b' }],
    [list(STRING, { uniqueItems: true }), '["a", "b", "a", "c"]', '["a", "b", "c"]', { '/2': 'a' }],
    [list(STRING, { uniqueItems: true, minItems: 2 }), '["a", "a", "c"]', '["a", "c"]', { '/1': 'a' }],
    [list({}, { uniqueItems: true }), '[7, 7.0]', '[7]', { '/1': '7.0' }],
    [list(STRING, { uniqueItems: true }), `["${LONG}", "${LONG}"]`, `["${LONG}"]`, { '/1': LONG }],
    [list(INTEGER), '[1, null, 3]', '[1, 3]', { '/1': 'null' }],
    [list(STRING, { maxItems: 2 }), '["a", "b", "c"]', '["a", "b"]', { '/2': 'c' }],
    [list(INTEGER, { maxItems: 1 }), '[1, 2]', '[1]', { '/1': '2' }],
    [list({ const: 'a' }, { minItems: 2, maxItems: 3 }), '["a", "a", "a"]', '["a", "a", "a"]', {}],
  ])('under %j turns %s into %s', async (schema, meant, text, wanted) => {
    const result = await generateMeaning(
      (output) => (meant.startsWith(output) ? meant.slice(output.length) : ']'),
      { schema, prompt: '7 and 7' },
    );
    expect([result.text, wishes(result)]).toEqual([text, wanted]);
  });

  it('lists each of several items that are left out in a row', async () => {
    const { overruled } = await run('["a", "b", "x", "c"]', list({ enum: ['a', 'c'] }));
    expect(overruled.map(({ wanted }) => wanted)).toEqual(['b', 'x']);
  });

  it('leaves out any number of members in a row', async () => {
    const keys = [...'abcdefg'];
    const means = (output) => {
      const [, key, value] = /"(\w)":([^:]*)$/.exec(output) ?? [];
      if (!key) return output === '{}' ? '' : '{"a"'.slice(output.length);
      return (key === 'g' ? ' 7000}' : ` 7000, "${keys[keys.indexOf(key) + 1]}":`).slice(value.length);
    };
    const schema = object(Object.fromEntries(keys.map((key) => [key, { ...atMost, ...INTEGER }])), []);
    const { text, overruled } = await generateMeaning(means, { schema });
    expect([text, overruled.length]).toEqual(['{}', keys.length]);
  });

  it('lists a number whose start was replayed', async () => {
    const result = await run('2499', { ...atMost, ...INTEGER }, undefined, {
      replay: [...Buffer.from('{"k": 24')],
    });
    expect(wishes(result)).toEqual({ '/k': '2499' });
  });

  it('lists a member whose start was replayed and whose rest is forced', async () => {
    const fields = { schema: { enum: ['USD', 'EUR'] }, replay: [...Buffer.from('"U')] };
    const result = await generateMeaning('"UAH"', fields);
    expect([result.text, wishes(result)]).toEqual(['"USD"', { '': 'UAH' }]);
  });

  it('lists an array that the model would have closed sooner', async () => {
    const means = (output) =>
      '[1]'.startsWith(output)
        ? '[1]'.slice(output.length)
        : /\d$/.test(output)
          ? ']'
          : ' 2]'.slice(Number(output.endsWith(' ')));
    const result = await generateMeaning(means, { schema: list(INTEGER, { minItems: 2 }) });
    expect([result.text, wishes(result)]).toEqual(['[1, 2]', { '': '[1]' }]);
  });

  it('lists a number that loses its unit, and fails if that is copied and out of range', async () => {
    const result = await run('"86 kg"', NUMBER);
    expect([result.text, wishes(result)]).toEqual(['{"k": 86, "w": 9}', { '/k': '86 kg' }]);
    const failing = run('"2499 kg"', atMost, undefined, { prompt: '2499 kg' });
    await expect(failing).rejects.toMatchObject({ code: 'value_out_of_range' });
  });

  it('lists a time zone that the model did not give', async () => {
    const result = await run('"2026-03-03 14:00"', format('date-time'));
    expect([JSON.parse(result.text).k, wishes(result)]).toEqual([
      '2026-03-03T14:00:00Z',
      { '/k': '2026-03-03 14:00' },
    ]);
  });
});

describe('a value that the mask did not touch', () => {
  const schema = object({ k: STRING, w: list(INTEGER), z: { type: 'boolean' } });
  const story = 'Once upon a time there was a story that was long enough to be streamed word by word';
  const meant = `{"k": "${story}", "w": [1, 22], "z": true}`;

  it('is not listed, takes no more passes than its own tokens, and has a confidence', async () => {
    const { text, overruled, usage, fields } = await generateMeaning(meant, { schema });
    expect([text, overruled]).toEqual([meant, []]);
    const free = await generateMeaning(meant, { schema, jumpForward: false, copyAhead: false });
    expect(free.usage.forwardPasses).toBe(free.usage.outputTokens);
    expect(usage.forwardPasses).toBeLessThan(free.usage.forwardPasses);
    expect(Object.keys(fields)).toEqual(['/k', '/w', '/w/0', '/w/1', '/z']);
    for (const { confidence } of Object.values(fields)) expect(confidence).toBeGreaterThan(0.8);
  });

  it('takes one pass for all the forced text that ends the output inside it', async () => {
    const { overruled, usage } = await generateMeaning('"Europe"', { schema: { enum: ['Europe', 'Asia'] } });
    expect([overruled, usage.forwardPasses, usage.outputTokens]).toEqual([[], 2, 8]);
  });

  it('is streamed word by word once it is long', async () => {
    expect((await generateMeaning(meant, { schema })).deltas).toEqual(
      expect.arrayContaining([' streamed', ' word', ' by']),
    );
  });
});

describe('a grammar or a regex', () => {
  it.each([
    [{ regex: '\\d{3}' }, '2499', '249', [{ span: [0, 3], wanted: '2499' }]],
    [
      { grammar: 'root ::= "in " ("USD" | "EUR") "."' },
      'in UAH.',
      'in USD.',
      [{ span: [3, 5], wanted: 'UA' }],
    ],
    [{ regex: '[a-z]+\\.' }, 'abc!', 'abc.', []],
    [{ regex: '[a-z]+ \\d+' }, 'abc 12', 'abc 12', []],
  ])('%j reports where it overruled %j', async (constraint, meant, text, overruled) => {
    const result = await generateMeaning((output) => meant.slice(output.length), constraint);
    expect(result).toMatchObject({ text, overruled });
  });

  it.each([
    ['Sure! The capital is Paris.', []],
    ['Madrid', [{ wanted: 'Madrid' }]],
    ['It is not Paris.', [{ wanted: 'It is not Paris.' }]],
    ['It is the Parisian suburb.', [{ span: [0, 1] }]],
  ])('lets the model finish the opening %j before it reports that', async (meant, overruled) => {
    const means = (output) => [meant, 'Paris'].find((one) => one.startsWith(output))?.slice(output.length);
    expect(await generateMeaning(means, { regex: 'Paris|Rome' })).toMatchObject({ text: 'Paris', overruled });
  });
});
