import { field, invalidRequest, words } from '../../request/wording.ts';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';
import { EngineError } from '../../request/engine-error.ts';
import { adjustLogit, Candidates } from './candidates.ts';
import { Chain } from './chain.ts';
import { withTokens } from './mask-bits.ts';
import { Mirostat } from './mirostat.ts';
import { oddsAmong, type Odds } from './odds.ts';
import type { SamplerSettings } from '../../request/sampler-settings.ts';
import { selectTopK } from './top-k.ts';

/** Picks the tokens of one generation: mask, bias, then the chain of samplers or Mirostat, then the draw. */
export class Sampler {
  readonly #settings: SamplerSettings;
  readonly #biases: ReadonlyMap<number, number>;
  readonly #logitCount: number;
  readonly #bytesOf: ((token: number) => Uint8Array) | undefined;
  readonly #candidates: Candidates;
  readonly #generator: RandomGenerator;
  #method: Chain | Mirostat;
  /** Each token so far, with Mirostat's bound before it, which only a draw could give again. */
  #history: { token: number; bound: number | undefined }[] = [];

  /**
   * `biases` maps token ids to what is added to their logits; -Infinity bans.
   * DRY needs `bytesOf`, to find its sequence breakers.
   */
  constructor(
    settings: SamplerSettings,
    biases: ReadonlyMap<number, number>,
    logitCount: number,
    bytesOf?: (token: number) => Uint8Array,
  ) {
    this.#settings = settings;
    this.#biases = biases;
    this.#logitCount = logitCount;
    this.#bytesOf = bytesOf;
    this.#candidates = new Candidates(logitCount);
    this.#generator = mersenne(settings.seed === -1 ? Math.floor(Math.random() * 2 ** 32) : settings.seed);
    this.#method = this.#methodAfterHistory(undefined);
  }

  /** Records a token of the prompt or the output. */
  accept(token: number): void {
    this.#history.push({ token, bound: this.#bound });
    this.#method.accept(token);
  }

  /** Takes back the last tokens. The random numbers go on, so a draw that is made again may differ. */
  rollback(tokens: number): void {
    if (tokens > 0) this.#method = this.#methodAfterHistory(this.#history.splice(-tokens)[0].bound);
  }

  /** Draws one of the tokens whose bit is set in `mask`. Changes `logits`. */
  sample(logits: Float32Array, mask: Uint32Array): number {
    return this.#draw(this.distribution(logits, mask));
  }

  /** Draws again from logits that `sample` has had, under a narrower mask. Undefined if that leaves no token. */
  resample(logits: Float32Array, mask: Uint32Array): number | undefined {
    const candidates = this.#select(logits, mask);
    return candidates.count > 0 ? this.#draw(candidates) : undefined;
  }

  /** The tokens that `sample` draws from, with their probabilities; good until the next call. */
  distribution(logits: Float32Array, mask: Uint32Array): Candidates {
    this.#applyBiases(logits);
    if (this.#method instanceof Chain) this.#method.adjust(logits);
    const candidates = this.#select(logits, mask);
    if (candidates.count === 0) throw this.#noCandidateError(mask);
    return candidates;
  }

  /** The logits with the request's biases added. It leaves them as they are. */
  biased(logits: Float32Array): Float32Array {
    if (this.#biases.size === 0) return logits;
    const copy = logits.slice();
    this.#applyBiases(copy);
    return copy;
  }

  /** Draws one of several whole values by their log-probabilities, as it would draw one of several tokens. */
  drawAmong(logprobs: readonly number[]): number {
    const logits = new Float32Array(this.#logitCount).fill(-Infinity);
    const likeliest = [...logprobs.keys()].sort((a, b) => logprobs[b] - logprobs[a]).slice(0, logits.length);
    likeliest.forEach((index, rank) => (logits[rank] = logprobs[index]));
    const mask = withTokens(new Uint32Array((logits.length + 31) >> 5), [...likeliest.keys()]);
    return likeliest[this.resample(logits, mask) ?? 0];
  }

  /** The odds of the last draw, after the mask and every sampler; good until the next one. */
  lastOdds(): Odds {
    return oddsAmong(this.#candidates);
  }

  get #bound(): number | undefined {
    return this.#method instanceof Mirostat ? this.#method.bound : undefined;
  }

  #methodAfterHistory(bound: number | undefined): Chain | Mirostat {
    if (this.#settings.mirostat) return new Mirostat(this.#settings, this.#logitCount, bound);
    const chain = new Chain(this.#settings, () => uniformFloat64(this.#generator), this.#bytesOf);
    for (const { token } of this.#history) chain.accept(token);
    return chain;
  }

  #draw({ ids, probabilities }: Candidates): number {
    let remaining = uniformFloat64(this.#generator);
    // Rounding can leave the probabilities a hair short of 1.
    const token = ids.find((id) => (remaining -= probabilities[id]) < 0) ?? this.#candidates.best();
    if (this.#method instanceof Mirostat) this.#method.noteDraw(token, probabilities[token]);
    return token;
  }

  #select(logits: Float32Array, mask: Uint32Array): Candidates {
    const candidates = this.#candidates;
    const { needed, narrow } = this.#method.plan();
    candidates.fill(logits, (ids) => selectTopK(logits, mask, Math.min(needed, ids.length + 1), ids));
    if (candidates.count > 0) narrow(candidates);
    return candidates;
  }

  #applyBiases(logits: Float32Array): void {
    for (const [id, bias] of this.#biases) {
      if (bias === -Infinity) logits[id] = -Infinity;
      else adjustLogit(logits, id, logits[id] + bias);
    }
  }

  #noCandidateError(mask: Uint32Array): EngineError {
    const bansAllowedToken = [...this.#biases].some(
      ([id, bias]) => bias === -Infinity && (mask[id >> 5] & (1 << id)) !== 0,
    );
    return bansAllowedToken
      ? invalidRequest(words`${field('logitBias')} bans every token that could come next.`)
      : new EngineError('inference_failed', 'The model gave every allowed token a logit of -Infinity.');
  }
}
