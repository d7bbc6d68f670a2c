import type { Diagnostic } from '../../grammar/ir/diagnostic.ts';
import type { Completion } from '../../request/result.ts';
import type { ChosenToken } from '../output/chosen-token.ts';
import type { Weighing } from '../sampling/weigh.ts';

/** Stands between the chooser and the output, and sees to it that the mask changes nothing unnoticed. */
export interface Review {
  /** Takes each token that the chooser has taken without asking the model. */
  follow(token: ChosenToken): void;
  /** Takes each token that was drawn, with the weighing of its step if there was a mask. It may respell the output. */
  followDraw(token: ChosenToken, weighing: Weighing | undefined): Promise<void>;
  /**
   * The tokens from `length` on were forced, and perhaps the end too. Gives the first of them on which the model
   * should still be heard. `followsDraw` says whether the model or the request chose the token before them.
   */
  firstDoubt(length: number, followsDraw: boolean): number | undefined;
  /**
   * Hears the model on the forced tokens from `first` on, given the logits before each. Where it must be asked
   * again, this cuts the chooser back.
   */
  hear(first: number, rows: readonly Float32Array[]): void;
  /** Whether it took tokens of its own in place of a draw from these logits. */
  revise(logits: Float32Array, weighing: Weighing): Promise<boolean>;
  /** Gives up those of the first `length` tokens that will not be taken back, or with no length all. */
  release(length?: number): ChosenToken[];
  /** `text` is the answer as it was written out. */
  finish(text: string): Promise<Pick<Completion, 'overruled' | 'fields'> & { warnings?: Diagnostic[] }>;
}
