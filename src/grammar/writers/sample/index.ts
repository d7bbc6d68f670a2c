import type { Rule } from '../../ir/expression.ts';
import { withinStack } from '../../ir/limits.ts';
import { Dice } from './dice.ts';
import { SampleWriter } from './sample-writer.ts';
import { SampleGuide } from './sample-guide.ts';

/** A short sentence. Nothing is kept between calls, so it depends only on the grammar and the seed. */
export function writeSample(root: Rule, seed = Math.floor(Math.random() * 2 ** 32)): string {
  if (!Number.isSafeInteger(seed)) throw new RangeError(`A seed is an integer, not ${String(seed)}.`);
  return withinStack(() => new SampleWriter(new SampleGuide(), new Dice(seed)).write(root.body));
}
