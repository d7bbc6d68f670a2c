import { describe, expect, it } from 'vitest';
import { Grammar, Matcher, Vocabulary } from '../../index.ts';
import { writeVocabularyGguf } from '../../../model/weights/testing/write-gguf.ts';

const byteLevel = {
  model: 'gpt2',
  tokens: ['a', 'Ġb', 'Ã©', '<think>', '<|im_start|>', '<|im_end|>', '</s>', '[PAD7]'],
  token_type: [1, 1, 1, 4, 3, 3, 3, 5],
  eos_token_id: 6,
};
const idsOf = (vocabulary: Vocabulary) => Array.from({ length: vocabulary.size }, (_, id) => id);
const textsOf = (vocabulary: Vocabulary) =>
  idsOf(vocabulary).map((id) => Buffer.from(vocabulary.bytesOf(id)).toString());

describe('Vocabulary.fromGguf', () => {
  it('spells byte-level pieces, and tells text, control, end and unused tokens apart', async () => {
    const vocabulary = await Vocabulary.fromGguf(writeVocabularyGguf(byteLevel));
    expect(textsOf(vocabulary)).toEqual([
      'a',
      ' b',
      'é',
      '<think>',
      '<|im_start|>',
      '<|im_end|>',
      '</s>',
      '',
    ]);
    expect(idsOf(vocabulary).filter((id) => vocabulary.isControl(id))).toEqual([4, 5, 6]);
    expect(idsOf(vocabulary).filter((id) => vocabulary.isEnd(id))).toEqual([5, 6]);
    const matcher = new Matcher(Grammar.fromGbnf('root ::= <think> | <|im_start|> | " b"'), vocabulary);
    expect(matcher.mask()[0]).toBe(0b11010);
  });

  it('spells SentencePiece pieces, and lets the caller name the end tokens', async () => {
    const tokens = ['<unk>', '</s>', '<0x0A>', '▁a', '\ufeffb'];
    const file = writeVocabularyGguf({
      model: 'llama',
      tokens,
      token_type: [2, 3, 6, 1, 1],
      eos_token_id: 1,
    });
    const vocabulary = await Vocabulary.fromGguf(await new Blob([file]).arrayBuffer(), { eog: [0] });
    expect(textsOf(vocabulary)).toEqual(['<unk>', '</s>', '\n', ' a', '\ufeffb']);
    expect(idsOf(vocabulary).filter((id) => vocabulary.isEnd(id))).toEqual([0]);
  });

  it('reads long metadata from a huge file, and leaves the weights', async () => {
    const metadata = new Blob([
      writeVocabularyGguf({ notes: 'x'.repeat(1.5e6), ...byteLevel }),
      new Uint8Array(1e6),
    ]);
    const ends: number[] = [];
    const slice = (start: number, end: number) => (ends.push(end), metadata.slice(start, end));
    expect((await Vocabulary.fromGguf({ size: 40e9, slice })).size).toBe(8);
    expect(Math.max(...ends)).toBeLessThan(3e6);
  });

  it('refuses a file cut at any byte', async () => {
    const file = writeVocabularyGguf(byteLevel);
    for (let length = 0; length < file.length; length++) {
      await expect(Vocabulary.fromGguf(file.subarray(0, length))).rejects.toThrow(/not a GGUF|cut short/);
    }
  });

  it.each([
    ['has no vocabulary', writeVocabularyGguf({ model: 'gpt2' })],
    ['"bert" tokenizer', writeVocabularyGguf({ ...byteLevel, model: 'bert' })],
    ['version 1', writeVocabularyGguf(byteLevel).fill(1, 4, 5)],
    ["Expected a GGUF file's Blob", 'model.gguf' as never],
  ])('says: %s', async (message, file) => {
    await expect(Vocabulary.fromGguf(file)).rejects.toThrow(message);
  });
});
