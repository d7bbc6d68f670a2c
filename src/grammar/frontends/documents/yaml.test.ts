import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { errorOf } from '../../ir/testing/refusal.ts';
import { isYaml } from './document.ts';
import { readYaml } from './yaml.ts';

const read = (text: string) => readYaml(text, 'The schema');

function faultOf(text: string) {
  const [{ message, from, to }] = errorOf(() => read(text)).diagnostics;
  return { message, marked: text.slice(from, to) };
}

test('any JSON value comes back from its YAML', () => {
  const property = fc.property(fc.jsonValue({ maxDepth: 3 }), (value) => {
    const json = JSON.stringify(value);
    expect(JSON.stringify(JSON.parse(read(stringify(JSON.parse(json))).json))).toBe(json);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('the order of keys and the digits of numbers are kept', () => {
  const { json } = read('b: 9007199254740993\n2: 0.10000000000000000001\n1.0: 0x10\nno: .5\nempty:');
  expect(json).toBe(
    '{"b": 9007199254740993, "2": 0.10000000000000000001, "1.0": 16, "no": 0.5, "empty": null}',
  );
});

test('a byte-order mark and CRLF change nothing', () => {
  expect(read('\ufeffa: |\r\n  x\r\n  y\r\nb: 1\r\n').json).toBe(read('a: |\n  x\n  y\nb: 1\n').json);
});

test('a no-break space within text is kept', () => {
  const { json } = read('a: 1\u00a0km\nb: "\u00a0"\nc: |\n  \u00a0x\nd: Note\u00a0!');
  expect(JSON.parse(json)).toEqual({ a: '1\u00a0km', b: '\u00a0', c: '\u00a0x\n', d: 'Note\u00a0!' });
});

test('aliases and merges are followed, and a pointer through one leads to what was written', () => {
  const text = 'a: &base { x: 1, y: 2 }\nb: { y: 3, <<: *base }\nc: [*base, last]';
  const { json, spanOf } = read(text);
  expect(JSON.parse(json)).toEqual({ a: { x: 1, y: 2 }, b: { x: 1, y: 3 }, c: [{ x: 1, y: 2 }, 'last'] });
  const starts = ['/b/x', '/c/0/x', '/b/y', '/c/1', '/c/9/z'].map((pointer) => spanOf(pointer)?.from);
  expect(starts).toEqual(['x: 1', 'x: 1', 'y: 3', 'last', 'c:'].map((part) => text.indexOf(part)));
});

test('aliases that multiply are refused', () => {
  const levels = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
  expect(faultOf(['k0: &a0 text', ...levels].join('\n')).message).toContain('aliases that make it longer');
});

test.each([
  ['a: &x [*x]', '*x', 'holds itself'],
  ['a: *x', '*x', 'no anchor'],
  ['1: a\n"1": b', '"1"', 'repeats the key'],
  ['[a]: 1', '[a]', 'not text'],
  ['a: .inf', '.inf', 'plain JSON'],
  ['a: !!binary aGk=', '!!binary', 'not valid YAML'],
  ['a: 1\nb:\u00a02', '\u00a0', 'no-break space'],
  ['a:\n\u00a0\u00a0b: 1', '\u00a0', 'no-break space'],
  ['a:\n  -\u00a0b', '\u00a0', 'no-break space'],
  ['{ a: 1,\u00a0b: 2 }', '\u00a0', 'no-break space'],
  ['\n```yaml\na: 1\n```', '```', 'code fence'],
  ['a: { <<: 1 }', '<<', 'merges'],
  ['a: 1\n---\nb: 2', '---\nb: 2', 'second document'],
  ['a:\n\tb: 1', '\t', 'Tabs'],
])('%j is refused at its fault', (text, marked, cause) => {
  expect(faultOf(text)).toEqual({ marked, message: expect.stringContaining(cause) });
});

test.each([600, 20_000])('nesting %i deep is refused', (depth) => {
  expect(faultOf(`${'- '.repeat(depth)}x`).message).toContain('nests');
});

test('only what starts as JSON is held to JSON', () => {
  expect(['', ' {a', '\ufeff[', 'true\n', '// note\n{}'].filter(isYaml)).toEqual([]);
  expect(['type: x', '"type": x', '# note\n{}', '- a', 'true: 1'].every(isYaml)).toBe(true);
});
