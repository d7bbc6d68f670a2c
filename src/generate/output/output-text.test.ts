import fc from 'fast-check';
import { expect, it } from 'vitest';
import { OutputText } from './output-text.ts';

const utf8 = new TextEncoder();

function deltasOf(chunks: Uint8Array[], stop: string[]) {
  const output = new OutputText(stop);
  const deltas: string[] = [];
  for (const chunk of chunks) if (!output.isStopped) deltas.push(output.push(chunk));
  return [...deltas, output.flush()];
}

const encodeEach = (...texts: string[]) => texts.map((text) => utf8.encode(text));

it('holds back the start of a stop string only while it could still be one', () => {
  expect(deltasOf(encodeEach('a<', 'e', 'x', '<e'), ['<end>'])).toEqual(['a', '', '<ex', '', '<e']);
});

it('cuts at the stop string that starts first', () => {
  expect(deltasOf(encodeEach('one two three'), ['three', 'two']).join('')).toBe('one ');
});

it('drops half a character at the end', () => {
  expect(deltasOf([utf8.encode('a😀').subarray(0, 3)], []).join('')).toBe('a');
});

it('gives the text before the stop string, in whole characters, however the bytes are split', () => {
  const unit = fc.constantFrom('a', 'b', 'é', '😀', '😁', '\uFEFF');
  const texts = fc.string({ unit, maxLength: 30, size: 'max' });
  const stops = fc.string({ unit, minLength: 1, maxLength: 3 });
  const property = fc.property(texts, stops, fc.integer({ min: 1, max: 7 }), (text, stop, step) => {
    const bytes = utf8.encode(text);
    const chunks = Array.from({ length: Math.ceil(bytes.length / step) }, (_, at) =>
      bytes.slice(at * step, (at + 1) * step),
    );
    const deltas = deltasOf(chunks, [stop]);
    expect(deltas.join('')).toBe(text.split(stop)[0]);
    expect(deltas.every((delta) => delta.isWellFormed())).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
