import type { GenerateResult } from '../../engine/index.ts';
import type { Failure } from '../model/remedy.ts';
import type { ReplayedFit } from './replayed-fit.ts';

export type RunState =
  | { phase: 'checking' | 'loading' | 'generating' | 'cancelled' | 'stopped' }
  | {
      phase: 'finished';
      result: GenerateResult;
      /** The token limit that was asked for, unless the context left less room. */
      maxTokens?: number;
      /** For a comparison that its text alone cannot judge. */
      fit?: ReplayedFit;
    }
  | { phase: 'refused'; message: string }
  | (Failure & { message: string });

/** For a host of the page, such as a web component. */
export type RunEvent =
  | { type: 'tokens'; detail: { text: string; steps: NonNullable<GenerateResult['steps']> } }
  | { type: 'result'; detail: GenerateResult }
  | { type: 'error'; detail: unknown };
