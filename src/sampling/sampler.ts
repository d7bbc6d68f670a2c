import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';
import { EngineError } from '../errors/engine-error.ts';
import { adjustLogit } from './adjust-logit.ts';
import { Candidates } from './candidates.ts';
import { cutMinP, cutTopChoices, cutTopP, cutTypical } from './cuts.ts';
import { Penalties } from './penalties.ts';
import type { SamplerSettings } from './settings.ts';
import { selectTopK } from './top-k.ts';

/** Over this, no two tokens can both reach XTC's threshold. */
const MAX_XTC_THRESHOLD = 0.5;

/** Picks the tokens of one generation: mask, bias, penalties, top-k, typical, top-p, min-p, XTC, temperature. */
export class Sampler {
  readonly #settings: SamplerSettings;
  readonly #biases: ReadonlyMap<number, number>;
  readonly #penalties: Penalties;
  readonly #candidates: Candidates;
  readonly #random: () => number;

  /** `biases` maps token ids to what is added to their logits; -Infinity bans. */
  constructor(settings: SamplerSettings, biases: ReadonlyMap<number, number>, logitCount: number) {
    const generator = mersenne(settings.seed === -1 ? Math.floor(Math.random() * 2 ** 32) : settings.seed);
    this.#settings = settings;
    this.#biases = biases;
    this.#penalties = new Penalties(settings);
    this.#candidates = new Candidates(logitCount);
    this.#random = () => uniformFloat64(generator);
  }

  /** Records a token of the prompt or the output. */
  accept(token: number): void {
    this.#penalties.accept(token);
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
    this.#penalties.apply(logits);
    const candidates = this.#select(logits, mask);
    if (candidates.count === 0) throw this.#noCandidateError(mask);
    return candidates;
  }

  #draw({ ids, probabilities }: Candidates): number {
    let remaining = this.#random();
    // Rounding can leave the probabilities a hair short of 1.
    return ids.find((id) => (remaining -= probabilities[id]) < 0) ?? this.#candidates.best();
  }

  #select(logits: Float32Array, mask: Uint32Array): Candidates {
    const { temperature, typicalP, topP, minP } = this.#settings;
    const minKeep = Math.max(1, this.#settings.minKeep);
    const candidates = this.#candidates;
    const usesXtc = this.#rollXtc();
    // Only typical and XTC can drop the best token; without them a greedy step needs no other.
    const needsOnlyBest = temperature === 0 && typicalP === 1 && !usesXtc;
    const topK = needsOnlyBest ? 1 : this.#settings.topK > 0 ? this.#settings.topK : Infinity;

    candidates.fill(logits, (ids) => selectTopK(logits, mask, Math.min(topK, ids.length + 1), ids));
    if (candidates.count === 0) return candidates;

    if (typicalP < 1) cutTypical(candidates, typicalP, minKeep);
    if (topP < 1) cutTopP(candidates, topP, minKeep);
    if (minP > 0) cutMinP(candidates, minP, minKeep);
    if (usesXtc) cutTopChoices(candidates, this.#settings.xtcThreshold, minKeep);
    if (temperature === 0) {
      const best = candidates.best();
      candidates.keepIf((id) => id === best, 1);
    }
    candidates.softmax(temperature || 1);
    return candidates;
  }

  #rollXtc(): boolean {
    const { xtcProbability, xtcThreshold } = this.#settings;
    return xtcProbability > 0 && xtcThreshold <= MAX_XTC_THRESHOLD && this.#random() < xtcProbability;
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
      ? new EngineError('invalid_request', '"logitBias" bans every token that could come next.')
      : new EngineError('inference_failed', 'The model gave every allowed token a logit of -Infinity.');
  }
}
