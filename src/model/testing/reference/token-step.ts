import type { Activation } from '../../program.ts';
import type { Tensor } from '../../weights/tensor.ts';

/** What an operation can see while the reference runs one token. */
export interface TokenStep {
  token: number;
  position: number;
  read(activation: Activation): Float32Array;
  /** A tensor's rows, dequantised. */
  rows(tensor: Tensor): Promise<Float32Array[]>;
  /** What a cache or a recurrent operation keeps between tokens, made by `start` if there is nothing yet. */
  state<State>(owner: object, start: () => State): State;
}
