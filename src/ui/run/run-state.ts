import type { GenerateResult, LoadProgress } from '../../engine/index.ts';
import type { Constraint } from '../constraint.ts';

export type RunState =
  | { phase: 'idle' }
  | { phase: 'checking' }
  | { phase: 'loading'; progress?: LoadProgress }
  | { phase: 'generating' }
  | {
      phase: 'finished';
      result: GenerateResult;
      /** What the output was held to, if anything. */
      constraint?: Constraint;
      /** The token limit that was asked for, unless the context left less room. */
      maxTokens?: number;
    }
  | { phase: 'cancelled' }
  | { phase: 'stopped' }
  | { phase: 'refused'; message: string; constraint: Constraint }
  | { phase: 'unavailable'; message: string }
  | { phase: 'failed'; message: string };
