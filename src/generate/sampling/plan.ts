import type { Candidates } from './candidates.ts';

/** How one draw gets its distribution. */
export interface DrawPlan {
  /** How many of the highest logits can matter. */
  readonly needed: number;
  /** Cuts those down, and sets the probabilities of what is left. */
  readonly narrow: (candidates: Candidates) => void;
}
