import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';

const BULK_DEVIATION = 2.5;
const RIVAL_COUNT = 50;
/** The logit of the token that the model means to write. */
export const FAVOURITE_LOGIT = 22;

/**
 * Logits shaped like a language model's: a bell-shaped bulk, and a few dozen rivals that fall off by Zipf's
 * law. A model also favours low ids, which helps a scan for the top k; these do not.
 */
export function syntheticLogits(size: number, seed: number): Float32Array {
  const generator = mersenne(seed);
  const random = (): number => uniformFloat64(generator);
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const logits = Float32Array.from({ length: size }, () => BULK_DEVIATION * normal());
  for (let rank = 2; rank < 2 + RIVAL_COUNT; rank++) {
    logits[Math.floor(random() * size)] = FAVOURITE_LOGIT - 3 * Math.log(rank);
  }
  return logits;
}
