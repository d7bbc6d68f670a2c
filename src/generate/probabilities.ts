import type { Vocabulary } from '../grammar/index.ts';
import { verbatimDecoder } from '../matcher/utf8.ts';
import { modelOdds, type Odds } from '../sampling/odds.ts';
import type { Sampler } from '../sampling/sampler.ts';
import type { ParsedRequest } from './request.ts';
import type { OutputToken, TokenProbability } from './result.ts';

/** JSON has no -Infinity. OpenAI's API writes this in its place. */
const LEAST_LOGPROB = -9999;

const decoder = verbatimDecoder();

/** Reports how likely each token of one output was. */
export class Probabilities {
  readonly #count: number;
  readonly #isAfterSampling: boolean;
  readonly #sampler: Sampler;
  readonly #vocabulary: Vocabulary;
  #modelOdds: Odds | undefined;

  constructor({ nProbs = 0, postSamplingProbs }: ParsedRequest, sampler: Sampler, vocabulary: Vocabulary) {
    this.#count = nProbs;
    this.#isAfterSampling = postSamplingProbs;
    this.#sampler = sampler;
    this.#vocabulary = vocabulary;
  }

  beforeSampling(logits: Float32Array): void {
    if (!this.#isAfterSampling) this.#modelOdds = modelOdds(logits);
  }

  /** For the token of this step, which the sampler may have had no part in. */
  of(token: number, wasSampled: boolean): OutputToken {
    const odds = this.#modelOdds ?? this.#oddsAfterSampling(token, wasSampled);
    const top = odds.top(this.#count).map((other) => this.#describe(other.token, other.logprob));
    return { ...this.#describe(token, odds.logprobOf(token)), top };
  }

  #oddsAfterSampling(token: number, wasSampled: boolean): Odds {
    const odds = wasSampled ? this.#sampler.lastOdds() : undefined;
    if (odds && odds.logprobOf(token) > -Infinity) return odds;
    // A token that was forced, or steered to, was certain.
    return { logprobOf: () => 0, top: (count) => [{ token, logprob: 0 }].slice(0, count) };
  }

  #describe(id: number, logprob: number): TokenProbability {
    const bytes = this.#vocabulary.bytesOf(id);
    return { id, text: decoder.decode(bytes), bytes: [...bytes], logprob: Math.max(logprob, LEAST_LOGPROB) };
  }
}
