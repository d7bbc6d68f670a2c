import type { ModelOdds } from '../sampling/odds.ts';
import type { OutputToken } from '../../request/result.ts';
import type { Step } from '../../request/step.ts';

/** A token, and all that the output needs to know of how it came about. */
export interface ChosenToken {
  id: number;
  origin: Exclude<Step['origin'], 'overruled'>;
  phase: Step['phase'];
  /** Whether the output, up to and with this token, has been hurried to end in time. */
  isSteered: boolean;
  /** Whether it took no pass of its own. */
  isUnasked?: boolean;
  /** On the first token under a grammar: the text that the grammar had read by then. */
  triggerText?: string;
  /** The reasoning that this token makes certain. */
  reasoning?: string;
  /** With `trace`: the model's odds before sampling, and what was allowed. */
  offer?: { odds: ModelOdds; mask: Uint32Array };
  /** With `nProbs`. */
  probability?: OutputToken;
}

/** How the choosing stands, once it is over. */
export interface Ending {
  /** Whether the tokens are a whole answer. */
  readonly isComplete: boolean;
  /** Whether the output ended, or could only have ended, by itself. */
  readonly isUnhurried: boolean;
  readonly isSteered: boolean;
  /** Whether a start of the output would be a whole answer. */
  isSentence(text: string): boolean;
  /** What was held back of a reasoning block that was cut off. */
  flushReasoning(): string;
}
