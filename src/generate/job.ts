import type { ReplyParser } from '../frontends/tools/index.ts';
import type { Vocabulary } from '../grammar/index.ts';
import type { Sampler } from '../sampling/sampler.ts';
import type { CloseInTime } from './close-in-time.ts';
import type { Constraint } from './constraint.ts';
import type { JumpForward } from './jump-forward.ts';
import type { Probabilities } from './probabilities.ts';
import type { Reasoning } from './reasoning.ts';
import type { ParsedRequest } from './request.ts';
import type { Tracer } from './tracer.ts';

/** What looks ahead in a grammar on the model's behalf. */
export interface Guides {
  jumpForward?: JumpForward;
  closeInTime?: CloseInTime;
}

/** A request in the model's own terms. */
export interface Job extends Pick<
  ParsedRequest,
  'stop' | 'nIndent' | 'maxPredictMs' | 'ignoreEos' | 'cachePrompt'
> {
  prompt: readonly number[];
  vocabulary: Vocabulary;
  /** Of the answer. */
  constraint: Constraint;
  sampler: Sampler;
  /** No more than the context has room for. */
  maxTokens: number;
  guides?: Guides;
  /** Takes the place of `guides` for a lazy constraint, and gives none until a trigger has fired. */
  guidesOnceFired?: (tokensLeft: number) => Guides | undefined;
  reasoning?: Reasoning;
  tools?: { parser: ReplyParser; nextCallId: () => string };
  probabilities?: Probabilities;
  tracer?: Tracer;
  replay?: readonly number[];
}
