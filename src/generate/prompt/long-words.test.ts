import { Tokenizer } from '@huggingface/tokenizers';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { speedUpLongWords } from './long-words.ts';

const pieces = fc.string({ unit: fc.constantFrom('a', 'b', '🐴'), minLength: 1, maxLength: 2 });
const words = fc.string({ unit: fc.constantFrom('a', 'aaaa', 'b', '🐴'), minLength: 256, maxLength: 300 });

it("merges a long word as the tokenizer's own code does", () => {
  fc.assert(
    fc.property(
      fc.array(fc.tuple(pieces, pieces), { minLength: 1, maxLength: 20, size: 'max' }),
      words,
      (merges, word) => {
        const empty = {
          added_tokens: [],
          normalizer: null,
          pre_tokenizer: null,
          post_processor: null,
          decoder: null,
        };
        const tokenizer = new Tokenizer({ ...empty, model: { type: 'BPE', vocab: {}, merges } }, {});
        const { bpe } = tokenizer.model;
        speedUpLongWords(tokenizer);
        expect(tokenizer.model.bpe).not.toBe(bpe);
        expect(tokenizer.model.bpe(word)).toEqual(bpe.call(tokenizer.model, word));
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});
