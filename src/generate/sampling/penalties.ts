import { adjustLogit } from './candidates.ts';
import type { SamplerSettings } from '../../request/sampler-settings.ts';

/** The repeat, frequency and presence penalties, over a sliding window of recent tokens. */
export class Penalties {
  readonly #settings: SamplerSettings;
  readonly #windowSize: number;
  readonly #history: number[] = [];
  readonly #counts = new Map<number, number>();

  constructor(settings: SamplerSettings) {
    const { repeatPenalty, frequencyPenalty, presencePenalty, repeatLastN } = settings;
    const isOff = repeatPenalty === 1 && frequencyPenalty === 0 && presencePenalty === 0;
    this.#settings = settings;
    this.#windowSize = isOff ? 0 : repeatLastN === -1 ? Infinity : repeatLastN;
  }

  accept(token: number): void {
    if (this.#windowSize === 0) return;
    this.#history.push(token);
    this.#count(token, 1);
    const expired = this.#history.length - 1 - this.#windowSize;
    if (expired >= 0) this.#count(this.#history[expired], -1);
  }

  apply(logits: Float32Array): void {
    const { repeatPenalty, frequencyPenalty, presencePenalty } = this.#settings;
    for (const [id, count] of this.#counts) {
      const scaled = logits[id] > 0 ? logits[id] / repeatPenalty : logits[id] * repeatPenalty;
      adjustLogit(logits, id, scaled - (count * frequencyPenalty + presencePenalty));
    }
  }

  #count(token: number, change: number): void {
    const count = (this.#counts.get(token) ?? 0) + change;
    if (count === 0) this.#counts.delete(token);
    else this.#counts.set(token, count);
  }
}
