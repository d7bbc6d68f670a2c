import type { Vocabulary } from '../grammar/index.ts';
import type { Sampler } from '../sampling/sampler.ts';
import type { CloseInTime } from './close-in-time.ts';
import type { Constraint } from './constraint.ts';
import type { JumpForward } from './jump-forward.ts';

/** A request in the model's own terms. */
export interface Job {
  prompt: readonly number[];
  vocabulary: Vocabulary;
  constraint: Constraint;
  sampler: Sampler;
  stop: readonly string[];
  /** No more than the context has room for. */
  maxTokens: number;
  jumpForward?: JumpForward;
  closeInTime?: CloseInTime;
}
