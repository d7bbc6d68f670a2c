import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { EngineError } from '../../request/engine-error.ts';
import { Calibration } from './calibration.ts';
import { BatchPlan } from './plan.ts';
import { csvHeader, csvLine, resultColumns } from './results-csv.ts';
import { runRows } from './run-rows.ts';
import { Scorer } from './score/scorer.ts';

const objectOf = (properties) => ({ type: 'object', properties });
const ok = (input, value) => ({ input, status: 'ok', value, overruled: [] });
const shapeOf = (schema) => new BatchPlan({ prompt: '{Text}', schema }, ['Text']).shape;

describe('a prompt with columns', () => {
  const fill = (prompt, row) => new BatchPlan({ prompt }, Object.keys(row)).requestFor(row).prompt;

  it('takes each cell once, as it is', () => {
    expect(fill('{A} and { B c }', { A: "{B c} $& $'", 'B c': { n: 2n ** 64n } })).toBe(
      `{B c} $& $' and {"n":18446744073709551616}`,
    );
  });

  it('leaves other braces as text', () => {
    const json = '{"a": {"b": 1}} {} {x: 1} a{2,3} b{4}';
    expect(fill(`${json} {{name}} {"t": "{A}", "u": {A}}`, { A: 'x' })).toBe(
      `${json} {name} {"t": "x", "u": x}`,
    );
  });

  it('refuses a name that is no column, and a prompt that names none', () => {
    expect(() => fill('{text}', { Text: 'a' })).toThrow('{text} names no column. Did you mean "Text"?');
    expect(() => fill('{{Text}}', { Text: 'a' })).toThrow('single braces');
    expect(() => fill('Hello', { Text: 'a' })).toThrow('The prompt names no column');
  });

  it('quotes from the cells or from the given source, never from the instructions', () => {
    const request = { prompt: 'Say Paris. {A} {B}', schema: { type: 'string', 'x-quote': true } };
    const sourceOf = (more) =>
      new BatchPlan({ ...request, ...more }, ['A', 'B']).requestFor({ A: 'a', B: 'b' }).source;
    expect([sourceOf({}), sourceOf({ source: '{B}' })]).toEqual(['a\nb', 'b']);
  });
});

describe('runRows', () => {
  const plan = new BatchPlan({ prompt: '{Text}' }, ['Text']);
  const reply = (text, more = {}) => ({ text, finishReason: 'stop', overruled: [], ...more });
  async function run(generate, texts, options = {}, results = []) {
    const rows = texts.map((Text) => ({ Text }));
    for await (const result of runRows({ generate }, plan, rows, options)) results.push(result);
    return results;
  }

  it('says of each row whether it is whole, and goes on after a failure', async () => {
    const overruled = [{ pointer: '', wanted: 'x', probability: 1 }];
    const results = await run(
      async ({ prompt }) => {
        if (prompt === 'long') throw new EngineError('prompt_too_long', 'Too long.');
        return reply(prompt, { cut: { finishReason: 'length' }, changed: { overruled } }[prompt]);
      },
      ['long', 'cut', 'changed', ' ', 'fine'],
    );
    expect(results.map(({ status, value, error }) => [status, value, error?.code])).toEqual([
      ['failed', undefined, 'prompt_too_long'],
      ['cut_off', undefined, undefined],
      ['overruled', 'changed', undefined],
      ['failed', undefined, 'invalid_request'],
      ['ok', 'fine', undefined],
    ]);
  });

  it('keeps the order, and as many requests open as were asked for', async () => {
    let [open, most] = [0, 0];
    const texts = Array.from({ length: 40 }, (_, index) => String(index));
    const generate = async ({ prompt }) => {
      most = Math.max(most, ++open);
      await new Promise((resolve) => setTimeout(resolve, Number(prompt) % 7 === 0 ? 5 : 0));
      open--;
      return reply(prompt);
    };
    expect((await run(generate, texts, { parallel: 3 })).map(({ value }) => value)).toEqual(texts);
    expect(most).toBe(3);
  });

  it('stops when the model keeps failing, and does not record those rows', async () => {
    const results = [];
    const generate = async ({ prompt }) =>
      prompt === 'x' ? Promise.reject(new EngineError('inference_failed', 'Lost.')) : reply(prompt);
    await expect(run(generate, [...'xaxxxxxxxxxxb'], {}, results)).rejects.toThrow(
      'the batch has stopped. Lost.',
    );
    expect(results.map(({ status }) => status)).toEqual(['failed', 'ok']);
  });
});

it('calibrates away a leaning that every row has', () => {
  const rows = [0.9, 0.6].map((a) => ({ ...ok({}, 'a'), probabilities: { a, b: 1 - a } }));
  const calibration = new Calibration();
  rows.forEach((row) => calibration.add(row));
  const [first, second] = rows.map((row) => calibration.apply(row));
  expect([first.value, second.value]).toEqual(['a', 'b']);
  // The odds are 9 and 1.5, whose geometric mean is √13.5.
  expect(first.confidence).toBeCloseTo(9 / (9 + Math.sqrt(13.5)));
});

describe('results as CSV', () => {
  const columns = resultColumns(['=Text', 'status'], shapeOf(objectOf({ status: {}, n: {} })));
  const cellsOf = (text) => Papa.parse(text, { delimiter: ',' }).data[0];

  it('gives each column its own name', () => {
    expect(cellsOf(csvHeader(columns)).join('|')).toBe(
      "'=Text|status|status (result)|n|status (result) (result)|confidence|note",
    );
  });

  it.each(['=1+1', '+1', '-1+1', '@A1', '\tx', ' =1', '\n=1', '＝1', '=a\nb', '-1\n=1'])(
    'keeps %j from being a formula',
    (text) => {
      const cells = cellsOf(csvLine(columns, ok({ '=Text': text }, { status: text })));
      expect([cells[0], cells[2]]).toEqual([`'${text}`, `'${text}`]);
    },
  );

  it('leaves numbers as they are', () => {
    expect(csvLine(columns, ok({ status: '-1,5' }, { n: -(2n ** 64n) }), ';')).toBe(
      ';"-1,5";;-18446744073709551616;ok;;\r\n',
    );
  });
});

describe('Scorer', () => {
  function scoreOf(expected, schema, results) {
    const scorer = new Scorer(expected, ['Want', 'B'], shapeOf(schema));
    results.forEach((result) => scorer.add(result));
    return scorer.score;
  }

  it('counts labels, with a row that is cut off as wrong and one that expects nothing as neither', () => {
    const results = [
      ok({ Want: ' A' }, { label: 'a' }),
      ok({ Want: '{"label": "b"}' }, { label: 'a' }),
      { ...ok({ Want: 'b' }, { label: 'b' }), status: 'cut_off' },
      ok({ Want: '' }, { label: 'b' }),
    ];
    expect(scoreOf('Want', objectOf({ label: { enum: ['a', 'b'] } }), results)).toEqual({
      scored: 3,
      right: 1,
      accuracy: 1 / 3,
      confusion: {
        labels: ['A', 'b', ''],
        counts: [
          [1, 0, 0],
          [1, 0, 1],
          [0, 0, 0],
        ],
      },
    });
  });

  it('gives F1 for objects, from one column of JSON or from a column for each key', () => {
    const schema = objectOf({ a: {}, b: {} });
    const answer = { a: 1.5, b: ['x', 'x', 'z'] };
    const score = {
      scored: 1,
      right: 0,
      accuracy: 0,
      values: { precision: 2 / 4, recall: 2 / 3, f1: 4 / 7 },
    };
    expect(scoreOf('Want', schema, [ok({ Want: '{"a": 1.5, "b": ["y", "x"]}' }, answer)])).toEqual(score);
    expect(scoreOf({ a: 'Want', b: 'B' }, schema, [ok({ Want: '1,50', B: '["y", "x"]' }, answer)])).toEqual(
      score,
    );
  });

  it('refuses to guess which key a column is for', () => {
    expect(() => scoreOf('Want', objectOf({ a: {}, b: {} }), [ok({ Want: 'x' }, {})])).toThrow(
      'Say which key',
    );
    expect(() => scoreOf('Wants', {}, [])).toThrow('Did you mean "Want"?');
  });
});
