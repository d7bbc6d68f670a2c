import type { Candidates } from './candidates.ts';
import { fullMask } from './mask-bits.ts';
import { selectTopK } from './top-k.ts';

/** A distribution over the next token, as natural logarithms. */
export interface Odds {
  /** -Infinity for a token that cannot be drawn. */
  logprobOf(token: number): number;
  /** Up to `count` of the tokens that can be drawn, likeliest first. */
  top(count: number): { token: number; logprob: number }[];
}

export interface ModelOdds extends Odds {
  /** With a mask, only among the tokens that it allows. */
  top(count: number, mask?: Uint32Array): { token: number; logprob: number }[];
}

/** The model's own odds, before any bias, mask or sampler. Take them before sampling, which changes `logits`. */
export function modelOdds(logits: Float32Array): ModelOdds {
  const kept = logits.slice();
  let max = -Infinity;
  let total = 0;
  for (let id = 0; id < kept.length; id++) {
    // Ids that the mask never allows, such as padding, may hold anything.
    if (!(kept[id] < Infinity)) kept[id] = -Infinity;
    else if (kept[id] > max) max = kept[id];
  }
  for (let id = 0; id < kept.length; id++) total += Math.exp(kept[id] - max);
  const logprobOf = (token: number): number => kept[token] - max - Math.log(total);
  return {
    logprobOf,
    top(count, mask) {
      const ids = new Int32Array(Math.min(count, kept.length));
      if (ids.length === 0) return [];
      return Array.from(ids.subarray(0, selectTopK(kept, mask ?? fullMask(kept.length), ids.length, ids)))
        .sort((a, b) => kept[b] - kept[a] || a - b)
        .map((token) => ({ token, logprob: logprobOf(token) }));
    },
  };
}

export function oddsAmong(candidates: Candidates): Odds {
  const { ids, probabilities } = candidates;
  return {
    logprobOf: (token) => (ids.includes(token) ? Math.log(probabilities[token]) : -Infinity),
    top: (count) =>
      Array.from(candidates.highest(count))
        .filter((token) => probabilities[token] > 0)
        .map((token) => ({ token, logprob: Math.log(probabilities[token]) })),
  };
}

/** Adds up probabilities that are given as logarithms. */
export function logSum(logs: readonly number[]): number {
  const most = Math.max(...logs);
  return most === -Infinity
    ? most
    : most + Math.log(logs.reduce((sum, log) => sum + Math.exp(log - most), 0));
}
