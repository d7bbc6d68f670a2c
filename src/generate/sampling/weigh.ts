import { allows } from './mask-bits.ts';

/** A token this far below the best adds less than 0.001% to a sum, so its exponential is not taken. */
const NEGLIGIBLE = 12;
/** Tokens this near the best allowed one are listed. */
const NOTABLE = 7;
/** So are blocked tokens this near the best of all. */
const RIVALLING = 8;

/** What a mask does to the model's odds at one step. */
export interface Weighing {
  /** The model's likeliest token, allowed or not. */
  favourite: number;
  isBlocked: boolean;
  /** The probability that the mask removes. */
  removed: number;
  /** The likelier of the blocked tokens, the likeliest first. */
  rivals: { token: number; probability: number }[];
  /** The likelier of the allowed tokens, each with its share of the allowed probability. */
  shares: Map<number, number>;
}

/** `writable` holds every token that the model can write at all, which leaves out padding. */
export function weigh(logits: Float32Array, mask: Uint32Array, writable: Uint32Array): Weighing {
  let [favourite, best, bestAllowed] = [0, -Infinity, -Infinity];
  // The bests only rise, so what is negligible when it is met stays so.
  const near: number[] = [];
  for (let id = 0; id < logits.length; id++) {
    const logit = logits[id];
    if (!(logit > bestAllowed - NEGLIGIBLE)) continue;
    const isAllowed = allows(mask, id);
    if (!isAllowed && !(logit > best - NEGLIGIBLE && allows(writable, id))) continue;
    near.push(id);
    if (!(logit > bestAllowed)) continue;
    if (isAllowed) bestAllowed = logit;
    if (isAllowed ? logit >= best : logit > best) [favourite, best] = [id, logit];
  }
  const shares = new Map<number, number>();
  const blocked: number[] = [];
  let [allowedSum, blockedSum] = [0, 0];
  for (const id of near) {
    const logit = logits[id];
    if (!(logit > bestAllowed - NEGLIGIBLE)) continue;
    if (allows(mask, id)) {
      const weight = Math.exp(logit - bestAllowed);
      allowedSum += weight;
      if (logit > bestAllowed - NOTABLE) shares.set(id, weight);
    } else if (logit > best - NEGLIGIBLE) {
      blockedSum += Math.exp(logit - best);
      if (logit > best - RIVALLING) blocked.push(id);
    }
  }
  for (const [id, weight] of shares) shares.set(id, weight / allowedSum);
  const total = blockedSum + allowedSum * Math.exp(bestAllowed - best);
  const rivals = blocked
    .sort((a, b) => logits[b] - logits[a])
    .map((token) => ({ token, probability: Math.exp(logits[token] - best) / total }));
  return { favourite, isBlocked: best > bestAllowed, removed: blockedSum / total, rivals, shares };
}
