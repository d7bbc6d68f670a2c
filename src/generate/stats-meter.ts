import type { GenerateStats } from './result.ts';

/** Counts and times the tokens of one generation, from when it is made. */
export class StatsMeter {
  cachedTokens = 0;
  #outputTokens = 0;
  readonly #startMs = performance.now();
  #firstTokenAtMs = this.#startMs;
  #lastTokenAtMs = this.#startMs;

  get outputTokens(): number {
    return this.#outputTokens;
  }

  countToken(): void {
    this.#lastTokenAtMs = performance.now();
    if (this.#outputTokens++ === 0) this.#firstTokenAtMs = this.#lastTokenAtMs;
  }

  read(): GenerateStats {
    const seconds = (this.#lastTokenAtMs - this.#firstTokenAtMs) / 1000;
    return {
      cachedTokens: this.cachedTokens,
      outputTokens: this.#outputTokens,
      firstTokenMs: this.#firstTokenAtMs - this.#startMs,
      tokensPerSecond: seconds > 0 ? (this.#outputTokens - 1) / seconds : 0,
    };
  }
}
