import type { Vocabulary } from '../../../src/grammar/index.ts';
import { vocabularyOf } from '../engines/bridle.ts';
import { readTokenizerText } from '../engines/serve.ts';
import { usedBytes } from './used-bytes.ts';

export interface VocabularyCost {
  tokenCount: number;
  ms: number;
  retainedBytes: number;
}

/** The parsed file dies with this call, so whatever the vocabulary keeps of it is counted. */
function build(): { vocabulary: Vocabulary; ms: number } {
  const tokenizerJson = JSON.parse(readTokenizerText()) as object;
  const start = performance.now();
  const vocabulary = vocabularyOf(tokenizerJson);
  return { vocabulary, ms: performance.now() - start };
}

const before = await usedBytes();
const { vocabulary, ms } = build();
const retainedBytes = (await usedBytes()) - before;
console.log(JSON.stringify({ tokenCount: vocabulary.size, ms, retainedBytes } satisfies VocabularyCost));
