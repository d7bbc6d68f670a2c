import { Sampler } from '../../../src/generate/sampling/sampler.ts';
import { defaultSamplerSettings } from '../../../src/request/sampler-settings.ts';
import { matcherOf, vocabularyOf } from './bridle.ts';
import { FAVOURITE_LOGIT, syntheticLogits } from './logits.ts';
import { serve } from './serve.ts';

/** Enough that the processor can neither keep them in its nearest caches nor learn their branches. */
const LOGIT_SETS = 16;

// Draws a token at every step, then follows the instance whatever was drawn, so the states are real ones.
await serve((tokenizerText) => {
  const vocabulary = vocabularyOf(JSON.parse(tokenizerText) as object);
  const logitSets = Array.from({ length: LOGIT_SETS }, (_, seed) => syntheticLogits(vocabulary.size, seed));

  return (testCase) => {
    const matcher = matcherOf(testCase, vocabulary);
    if (!matcher) return undefined;
    const sampler = new Sampler({ ...defaultSamplerSettings, seed: 1 }, new Map(), vocabulary.size);
    const tokens = testCase.instances.flat();
    let step = 0;
    return {
      mask() {
        const logits = logitSets[step % LOGIT_SETS];
        const favourite = tokens[step++];
        const usual = logits[favourite];
        logits[favourite] = FAVOURITE_LOGIT;
        const mask = matcher.mask();
        sampler.sample(logits, mask);
        logits[favourite] = usual;
        return mask;
      },
      accept(token) {
        sampler.accept(token);
        return matcher.accept(token);
      },
      reset: () => matcher.reset(),
    };
  };
});
