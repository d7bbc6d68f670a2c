import { selectTopK } from './top-k.ts';

/**
 * The tokens still in the running at one step. The buffers are made once and reused: `#ids` is packed,
 * while logits and probabilities are indexed by token id, so that filtering and sorting move only ids.
 */
export class Candidates {
  logits: Float32Array = new Float32Array(0);
  /** Set by `softmax` for the tokens that were candidates then. */
  readonly probabilities: Float64Array;
  readonly #ids: Int32Array;
  #count = 0;

  constructor(logitCount: number) {
    this.#ids = new Int32Array(logitCount);
    this.probabilities = new Float64Array(logitCount);
  }

  get count(): number {
    return this.#count;
  }

  /** A view that is good until the next change. */
  get ids(): Int32Array {
    return this.#ids.subarray(0, this.#count);
  }

  /** Starts a step. `select` writes ids into the buffer that it is given and returns how many. */
  fill(logits: Float32Array, select: (ids: Int32Array) => number): void {
    this.logits = logits;
    this.#count = select(this.#ids);
  }

  /** The token with the highest logit; the lowest id wins a tie. */
  best(): number {
    const { ids, logits } = this;
    let best = ids[0];
    for (let index = 1; index < ids.length; index++) {
      const id = ids[index];
      if (logits[id] > logits[best] || (logits[id] === logits[best] && id < best)) best = id;
    }
    return best;
  }

  softmax(temperature = 1): void {
    const { ids, logits, probabilities } = this;
    const max = logits[this.best()];
    let total = 0;
    for (let index = 0; index < ids.length; index++) {
      const weight = Math.exp((logits[ids[index]] - max) / temperature);
      probabilities[ids[index]] = weight;
      total += weight;
    }
    for (let index = 0; index < ids.length; index++) probabilities[ids[index]] /= total;
  }

  /** Of the probabilities that `softmax` last set, in nats. */
  entropy(): number {
    const { ids, probabilities } = this;
    let entropy = 0;
    for (let index = 0; index < ids.length; index++) {
      const probability = probabilities[ids[index]];
      if (probability > 0) entropy -= probability * Math.log(probability);
    }
    return entropy;
  }

  /** The ids of the `k` highest logits, highest first. */
  highest(k: number): Int32Array {
    const top = new Int32Array(Math.min(k, this.#count));
    if (top.length > 0) selectTopK(this.logits, this.#asMask(), top.length, top);
    return top.sort(this.#byLogit);
  }

  /** Keeps the `k` highest logits, without sorting. */
  keepTop(k: number): void {
    if (k < this.#count) this.#count = selectTopK(this.logits, this.#asMask(), k, this.#ids);
  }

  sortByLogit(): void {
    this.ids.sort(this.#byLogit);
  }

  sortBy(score: (id: number) => number): void {
    this.ids.sort((a, b) => score(a) - score(b) || this.#byLogit(a, b));
  }

  keepRange(start: number, end: number): void {
    const kept = this.ids.subarray(start, end);
    this.#ids.set(kept);
    this.#count = kept.length;
  }

  /** Keeps the tokens that pass, unless they are fewer than `atLeast`. Returns whether it did. */
  keepIf(passes: (id: number) => boolean, atLeast: number): boolean {
    const { ids } = this;
    let passing = 0;
    for (let index = 0; index < ids.length; index++) {
      const id = ids[index];
      if (!passes(id)) continue;
      // Swapped, not overwritten, so that every candidate is still there if too few pass.
      ids[index] = ids[passing];
      ids[passing++] = id;
    }
    if (passing < atLeast) return false;
    this.#count = passing;
    return true;
  }

  #asMask(): Uint32Array {
    const { ids } = this;
    const mask = new Uint32Array((this.#ids.length + 31) >> 5);
    for (let index = 0; index < ids.length; index++) mask[ids[index] >> 5] |= 1 << ids[index];
    return mask;
  }

  readonly #byLogit = (a: number, b: number): number => this.logits[b] - this.logits[a] || a - b;
}

/** How one draw gets its distribution. */
export interface DrawPlan {
  /** How many of the highest logits can matter. */
  readonly needed: number;
  /** Cuts those down, and sets the probabilities of what is left. */
  readonly narrow: (candidates: Candidates) => void;
}

const FLOAT32_MAX = 3.4028234e38;

/** Changes a finite logit and keeps it finite, so that an extreme setting never looks like a broken model. */
export function adjustLogit(logits: Float32Array, id: number, adjusted: number): void {
  if (Number.isFinite(logits[id])) logits[id] = Math.max(-FLOAT32_MAX, Math.min(adjusted, FLOAT32_MAX));
}
