import { expect, it } from 'vitest';
import { ChatFormat } from '../prompt/chat-format.ts';
import { tinyTokenizerJson, TOKEN_COUNT } from '../prompt/testing/tiny-tokenizer.ts';
import { cacheOf } from '../../grammar/vocabulary.ts';
import { fragmentTokens } from './fragment-tokens.ts';

const PIECES = ['▁', 'a', 'b', '▁a', 'ab'];
const [SPACE, A, B, SPACE_A, AB] = PIECES.map((_, index) => TOKEN_COUNT + index);

const METASPACE = { pre_tokenizer: { type: 'Metaspace', replacement: '▁', prepend_scheme: 'first' } };
const PREPEND = {
  normalizer: {
    type: 'Sequence',
    normalizers: [
      { type: 'Prepend', prepend: '▁' },
      { type: 'Replace', pattern: { String: ' ' }, content: '▁' },
    ],
  },
};

function tokensOf(parts: object, before: number[], fragment: string | number[]) {
  const tokenizerJson = { ...tinyTokenizerJson(), ...parts };
  PIECES.forEach((piece, index) => (tokenizerJson.model.vocab[piece] = TOKEN_COUNT + index));
  Object.assign(tokenizerJson.model, { merges: ['▁ a', 'a b'] });
  const sources = { tokenizerJson, tokenizerConfig: { eos_token: '</s>' }, endTokens: [] };
  const format = new ChatFormat(sources, TOKEN_COUNT + PIECES.length);
  const bytes = Uint8Array.from(Buffer.from(fragment));
  return fragmentTokens(cacheOf(format.vocabulary).tokens, (text) => format.encodeText(text), before, bytes);
}

it.each([METASPACE, PREPEND])('adds no space and loses none under %j', (parts) => {
  expect(tokensOf(parts, [], 'ab')).toEqual([AB]);
  expect(tokensOf(parts, [], ' a b')).toEqual([SPACE_A, SPACE, B]);
  expect(tokensOf(parts, [B], 'a')).toEqual([A]);
});

it('starts afresh where the tokenizer would have merged with what is written', () => {
  expect(tokensOf(METASPACE, [B, A], 'bab')).toEqual([B, AB]);
});

it('finishes a character that the model has started', () => {
  expect(tokensOf(METASPACE, [0xc3], [0xa9, 0x61])).toEqual([0xa9, A]);
});

it("keeps a control token's spelling as text", () => {
  expect(tokensOf(METASPACE, [], '</s>')).toEqual([...Buffer.from('</s>')]);
});

it('gives nothing for text that the tokenizer changes', () => {
  expect(tokensOf({ normalizer: { type: 'NFC' } }, [], 'e\u0301')).toEqual([]);
});
