import ts from 'typescript';
import { expect, test } from 'vitest';
import * as grammarEntry from '../../src/grammar/index.ts';
import { pages } from './testing/markdown.ts';

const TOKENS = ['<end>', ' ', '{"', 'ok', '":', 'true', 'false', '}'];

test('the recipe for Transformers.js constrains each output of a batch', () => {
  const { text } = pages
    .flatMap(({ samples }) => samples)
    .find((sample) => sample.text.includes('function constrain'));
  const recipe = {};
  const script = ts.transpile(text, { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2023 });
  new Function('require', 'exports', script)(() => grammarEntry, recipe);
  const pieces = TOKENS.map((token) => new TextEncoder().encode(token));
  const schema = { type: 'object', properties: { ok: { type: 'boolean' } }, required: ['ok'] };
  const processor = recipe.constrain(schema, grammarEntry.Vocabulary.fromPieces(pieces, { eog: 0n }));

  // As `generate` calls it: all ids so far, and one tensor for the batch. Both outputs like spaces best.
  const ids = [[7n], [7n]];
  for (let step = 0; step < 7; step++) {
    const { data } = processor(ids, {
      data: Float32Array.of(0, 9, 0, 0, 0, 2, 1, 0, 0, 9, 0, 0, 0, 1, 2, 0),
    });
    ids.forEach((row, index) => {
      const logits = data.subarray(8 * index, 8 * index + 8);
      row.push(BigInt(logits.indexOf(Math.max(...logits))));
    });
  }
  const outputs = ids.map((row) => row.slice(1).map((id) => TOKENS[Number(id)]));
  expect(outputs.map((tokens) => tokens.join(''))).toEqual(['{"ok": true}<end>', '{"ok": false}<end>']);
});
