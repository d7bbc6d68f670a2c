import type { Candidates, DrawPlan } from './candidates.ts';
import type { SamplerSettings } from '../../request/sampler-settings.ts';
import { weigh } from './temperature.ts';

/** Version 1 fits Zipf's law to this many of the likeliest tokens. */
const FITTED_TOKENS = 100;

/** Cuts the unlikely tokens by a bound that it moves after each draw, to hold the surprise near a target. */
export class Mirostat {
  readonly #settings: SamplerSettings;
  readonly #logitCount: number;
  /** The most surprise to allow, in bits. */
  bound: number;
  #lastDraw: { token: number; probability: number } | undefined;

  constructor(settings: SamplerSettings, logitCount: number, bound = 2 * settings.mirostatTau) {
    this.#settings = settings;
    this.#logitCount = logitCount;
    this.bound = bound;
  }

  noteDraw(token: number, probability: number): void {
    this.#lastDraw = { token, probability };
  }

  /** Only a draw that is kept moves the bound: not the prompt, a forced token or a draw that was made again. */
  accept(token: number): void {
    const { mirostatTau, mirostatEta } = this.#settings;
    if (this.#lastDraw?.token === token)
      this.bound -= mirostatEta * (-Math.log2(this.#lastDraw.probability) - mirostatTau);
    this.#lastDraw = undefined;
  }

  plan(): DrawPlan {
    const { temperature, mirostat } = this.#settings;
    const narrow = (candidates: Candidates): void => {
      if (candidates.count > 1 && mirostat === 1) candidates.keepTop(this.#zipfCount(candidates));
      else if (candidates.count > 1) this.#cutSurprises(candidates);
      weigh(candidates, temperature);
    };
    return { needed: temperature === 0 ? 1 : Infinity, narrow };
  }

  #cutSurprises(candidates: Candidates): void {
    candidates.softmax(this.#settings.temperature);
    const floor = 2 ** -this.bound;
    if (!candidates.keepIf((id) => candidates.probabilities[id] >= floor, 1)) candidates.keepTop(1);
  }

  /** How many tokens keep the surprise within the bound, if their probabilities follow Zipf's law. */
  #zipfCount(candidates: Candidates): number {
    const { logits } = candidates;
    const top = candidates.highest(FITTED_TOKENS);
    let [products, squares] = [0, 0];
    for (let rank = 1; rank < top.length; rank++) {
      const step = Math.log((rank + 1) / rank);
      products += (step * (logits[top[rank - 1]] - logits[top[rank]])) / this.#settings.temperature;
      squares += step * step;
    }
    const exponent = products / squares;
    const excess = exponent - 1;
    const share = excess === 0 ? 1 / Math.log(this.#logitCount) : excess / (1 - this.#logitCount ** -excess);
    return Math.max(1, Math.floor((share * 2 ** this.bound) ** (1 / exponent)) || 1);
  }
}
