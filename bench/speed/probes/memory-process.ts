import type { Vocabulary } from '../../../src/grammar/index.ts';
import { followerOf, matcherOf, vocabularyOf } from '../engines/bridle.ts';
import { readCases, readTokenizerText } from '../engines/serve.ts';
import type { Case } from '../workload.ts';
import { usedBytes } from './used-bytes.ts';

export interface MemoryReading {
  schemaCount: number;
  /** Over what the bare vocabulary takes. */
  bytes: number;
}

const [schemaLimit, schemasPerReading] = process.argv.slice(3).map(Number);
const cases = await readCases();
// In a function of its own, so that the parsed file is gone before the first reading.
const loadVocabulary = (): Vocabulary => vocabularyOf(JSON.parse(readTokenizerText()) as object);
const vocabulary = loadVocabulary();

/** Says whether the schema compiled. */
function follow(testCase: Case): boolean {
  const matcher = matcherOf(testCase, vocabulary);
  if (!matcher) return false;
  const follower = followerOf(matcher);
  follower.mask();
  for (const token of testCase.instances[0]) {
    if (!follower.accept(token)) break;
    follower.mask();
  }
  return true;
}

const bare = await usedBytes();
const readings: MemoryReading[] = [];
let schemaCount = 0;
for (const testCase of cases) {
  if (!follow(testCase)) continue;
  if (++schemaCount % schemasPerReading === 0)
    readings.push({ schemaCount, bytes: (await usedBytes()) - bare });
  if (schemaCount === schemaLimit) break;
}
console.log(JSON.stringify(readings));
