import fc from 'fast-check';
import { expect, test } from 'vitest';
import { piecesOf, type TextMark } from './pieces.ts';
import { confidenceOf, fieldNameOf, quoteMarks, stretchMarks, textAt, valueMarks } from './reports.ts';

const shown = (text: string, marks: TextMark[]) =>
  piecesOf(text, marks)
    .map(({ text, marks, note }) => (marks.length > 0 ? `‹${text}|${note ?? ''}›` : text))
    .join('');
const wanting = (pointer: string, more = {}) => ({ pointer, wanted: 'x', probability: 0.9, ...more });

test('pieces add up to the text, and those of a mark to its stretch', () => {
  const span = fc
    .tuple(fc.nat(10), fc.nat(10))
    .map(([a, b]) => ({ from: Math.min(a, b), to: Math.max(a, b) }));
  const text = 'abcdefghij';
  fc.assert(
    fc.property(fc.array(span), (spans) => {
      const marks = spans.map((span): TextMark => ({ ...span, look: 'quoted', title: '', note: 'n' }));
      const pieces = piecesOf(text, marks);
      expect(pieces.map(({ text }) => text).join('')).toBe(text);
      for (const mark of marks) {
        const own = pieces.filter((piece) => piece.marks.includes(mark));
        expect(own.map(({ text }) => text).join('')).toBe(text.slice(mark.from, mark.to));
        expect(own.at(-1)?.note).toContain('n');
      }
    }),
    { seed: 1 },
  );
});

test('fields are marked by their pointers, and one that is left out after its parent', () => {
  const json = '{"a/b": [1234567890123456789, {"7": null}], "": "x", "c": true}';
  const fields = {
    '/a~1b/0': { confidence: 0.999 },
    '/a~1b/1/7': { confidence: 1 },
    '/': { confidence: 0.4 },
  };
  const overruled = [wanting('/a~1b/1/7'), wanting('/gone')];
  expect(shown(json, valueMarks(json, { fields, overruled }))).toBe(
    '{"a/b": [‹1234567890123456789|99%›, {"7": ‹null|overruled›}], "": ‹"x"|unsure, 40%›, "c": true}‹|gone left out›',
  );
  expect(textAt(json, '/a~1b/0')).toBe('1234567890123456789');
  expect(textAt(json, '/a~1b/2')).toBeUndefined();
  expect(shown('"a"', valueMarks('"a"', { overruled: [wanting('')] }))).toBe('‹"a"|overruled›');
});

test('stretches and quotes are marked in UTF-16 units, and quotes may overlap', () => {
  expect(shown('😀 no', stretchMarks([wanting('', { span: [3, 5] })]))).toBe('😀 ‹no|›');
  const fields = {
    '/name': { confidence: 1, span: [3, 15] },
    '/family': { confidence: 1, span: [7, 15] },
    '/born': { confidence: 1 },
  };
  expect(shown('😀 Ada Lovelace.', quoteMarks(fields))).toBe('😀 ‹Ada |›‹Lovelace|name, family›.');
});

test('names and confidences read plainly', () => {
  expect(['', '/items/2/price', '/0', '/2024'].map(fieldNameOf)).toEqual([
    'value',
    'items[2].price',
    '[0]',
    '2024',
  ]);
  expect([0.29, 0.699, 0.9999, 1].map(confidenceOf)).toEqual(['29%', '69%', '99%', '100%']);
});
