import type { GenerateStats } from '../../request/result.ts';

/** Counts and times the tokens of one generation, from when it is made. */
export class StatsMeter {
  cachedTokens = 0;
  #passesSaved = 0;
  #maskMs = 0;
  #outputTokens = 0;
  #chosenTokens = 0;
  #timedTokens = 0;
  #isTiming = false;
  readonly #startMs = performance.now();
  #firstTokenAtMs = this.#startMs;
  #lastTokenAtMs = this.#startMs;

  get outputTokens(): number {
    return this.#outputTokens;
  }

  countWritten(isUnasked: boolean): void {
    this.#outputTokens++;
    if (isUnasked) this.#passesSaved++;
  }

  /** Speed is measured from the end of the first pass, so that reading the prompt has no part in it. */
  countStep(chosenTokens: number, followsPass: boolean): void {
    this.#lastTokenAtMs = performance.now();
    if (this.#isTiming) this.#timedTokens += chosenTokens - this.#chosenTokens;
    else this.#firstTokenAtMs = this.#lastTokenAtMs;
    this.#chosenTokens = chosenTokens;
    this.#isTiming = followsPass;
  }

  timeMask(compute: () => Uint32Array): Uint32Array {
    const startMs = performance.now();
    const mask = compute();
    this.#maskMs += performance.now() - startMs;
    return mask;
  }

  read(isOver = false): GenerateStats {
    // A reply that took one pass has no other time to be measured by.
    const [tokens, fromMs] =
      this.#timedTokens > 0 || !(isOver && this.#isTiming)
        ? [this.#timedTokens, this.#firstTokenAtMs]
        : [this.#outputTokens, this.#startMs];
    const seconds = (this.#lastTokenAtMs - fromMs) / 1000;
    return {
      cachedTokens: this.cachedTokens,
      outputTokens: this.#outputTokens,
      firstTokenMs: this.#firstTokenAtMs - this.#startMs,
      tokensPerSecond: seconds > 0 ? Math.max(0, tokens) / seconds : 0,
      maskMs: this.#maskMs,
      passesSaved: this.#passesSaved,
    };
  }
}
