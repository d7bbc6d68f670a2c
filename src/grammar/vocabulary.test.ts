import { expect, test } from 'vitest';
import { Vocabulary } from './index.ts';

const spellings = (vocabulary: Vocabulary) =>
  Array.from({ length: vocabulary.size }, (_, id) => Buffer.from(vocabulary.bytesOf(id)).toString('latin1'));

test('byte-level pieces are decoded, and added tokens are taken as written', () => {
  const vocabulary = Vocabulary.fromTokenizerJson(
    {
      model: { vocab: { Ġa: 0, Ċ: 1, 'Ã©': 2, Ń: 3 } },
      pre_tokenizer: { type: 'Sequence', pretokenizers: [{ type: 'Split' }, { type: 'ByteLevel' }] },
      added_tokens: [
        { id: 4, content: 'é ', special: false },
        { id: 6, content: '<end>', special: true },
      ],
    },
    { eog: [6], size: 8 },
  );
  expect(spellings(vocabulary)).toEqual([' a', '\n', '\xc3\xa9', '\xad', '\xc3\xa9 ', '', '<end>', '']);
  expect([4, 5, 6].map((id) => vocabulary.isControl(id))).toEqual([false, false, true]);
});

test('a unigram model has spaces, byte tokens and an unknown token', () => {
  const vocab = ['<unk>', '</s>', '▁a▁', '<0x0A>', '<0xZZ>'].map((piece) => [piece, 0]);
  const json = {
    model: { vocab, unk_id: 0, byte_fallback: true },
    decoder: { type: 'Metaspace', replacement: '▁' },
  };
  const vocabulary = Vocabulary.fromTokenizerJson(json, { eog: [1] });
  expect(spellings(vocabulary).slice(2)).toEqual([' a ', '\n', '<0xZZ>']);
  expect([vocabulary.isControl(0), vocabulary.isEnd(0), vocabulary.isEnd(1)]).toEqual([true, false, true]);
});

test('what cannot be read is refused with its cause', () => {
  const wordPiece = { model: { type: 'WordPiece', vocab: { a: 0 }, continuing_subword_prefix: '##' } };
  expect(() => Vocabulary.fromTokenizerJson(wordPiece, { eog: [0] })).toThrow(
    'WordPiece tokenizer is neither',
  );
  expect(() => Vocabulary.fromTokenizerJson({}, { eog: [0] })).toThrow('model.vocab');
  expect(() => Vocabulary.fromPieces([Uint8Array.of(1)], { eog: [3], size: 2 })).toThrow('holds 3');
});

test.each([
  [{ added_tokens: {} }, 'a list at `added_tokens`'],
  [{ added_tokens: [null] }, '`added_tokens[0].id`'],
  [{ added_tokens: [{ id: 2 ** 31, content: 'a' }] }, 'an id from 0 to 4194303'],
  [{ added_tokens: [{ id: 1, content: 1 }] }, 'a string at `added_tokens[0].content`'],
  [{ model: { vocab: { a: 0, b: -1 } } }, '`model.vocab["b"]`'],
  [{ model: { vocab: ['ab'] } }, '`model.vocab[0]`'],
  [{ decoder: { type: 'Sequence', decoders: 1 } }, 'a list at `decoders`'],
  [{ decoder: { type: 'Metaspace', replacement: 1 } }, 'a string at `replacement`'],
])('a tokenizer.json with %j is refused at that place', (change, message) => {
  const json = { model: { vocab: { a: 0 } }, decoder: { type: 'ByteLevel' }, ...change };
  expect(() => Vocabulary.fromTokenizerJson(json, { eog: [] })).toThrow(message);
});
