import type { Candidates } from './candidates.ts';

// Each cut leaves at least `minKeep` tokens (1 or more) where there are that many, and takes its
// probabilities from the tokens that the cuts before it left.

/** Keeps the tokens whose surprise is nearest the entropy, until their mass passes `mass`. */
export function cutTypical(candidates: Candidates, mass: number, minKeep: number): void {
  candidates.softmax();
  const { probabilities } = candidates;
  const entropy = candidates.entropy();
  candidates.sortBy((id) => Math.abs(-Math.log(probabilities[id]) - entropy));
  keepPrefix(candidates, (sum) => sum > mass, minKeep);
}

/** Keeps the likeliest tokens, until their mass reaches `mass`. */
export function cutTopP(candidates: Candidates, mass: number, minKeep: number): void {
  candidates.softmax();
  // Tokens under this floor add up to less than the mass that is cut, so they need no sorting.
  const floor = (1 - mass) / candidates.count;
  candidates.keepIf((id) => candidates.probabilities[id] >= floor, minKeep);
  candidates.sortByLogit();
  keepPrefix(candidates, (sum) => sum >= mass, minKeep);
}

/** Keeps the tokens that are at least `share` as likely as the likeliest. */
export function cutMinP(candidates: Candidates, share: number, minKeep: number): void {
  const { logits } = candidates;
  const floor = logits[candidates.best()] + Math.log(share);
  if (candidates.keepIf((id) => logits[id] >= floor, minKeep)) return;
  candidates.sortByLogit();
  candidates.keepRange(0, minKeep);
}

/** XTC: of the tokens at or over `threshold`, only the least likely stays. */
export function cutTopChoices(candidates: Candidates, threshold: number, minKeep: number): void {
  candidates.softmax();
  candidates.sortByLogit();
  const lastOver = candidates.ids.findLastIndex((id) => candidates.probabilities[id] >= threshold);
  if (lastOver > 0 && candidates.count - lastOver >= minKeep)
    candidates.keepRange(lastOver, candidates.count);
}

/** Keeps the logits within `deviations` standard deviations of the highest. It takes no `minKeep`. */
export function cutTopNSigma(candidates: Candidates, deviations: number): void {
  const { ids, logits } = candidates;
  let sum = 0;
  let squares = 0;
  for (let index = 0; index < ids.length; index++) sum += logits[ids[index]];
  const mean = sum / ids.length;
  for (let index = 0; index < ids.length; index++) squares += (logits[ids[index]] - mean) ** 2;
  const floor = logits[candidates.best()] - deviations * Math.sqrt(squares / ids.length);
  candidates.keepIf((id) => logits[id] >= floor, 1);
}

function keepPrefix(candidates: Candidates, isEnough: (sum: number) => boolean, minKeep: number): void {
  let sum = 0;
  const last = candidates.ids.findIndex((id) => isEnough((sum += candidates.probabilities[id])));
  if (last !== -1) candidates.keepRange(0, Math.max(last + 1, minKeep));
}
