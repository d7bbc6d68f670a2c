import type { Tensor } from './tensor.ts';

/** A model as its headers describe it, in GGUF's names, whichever kind of file it came from. */
export interface Weights {
  /** A string, a boolean, a number or an array of them, by its whole key, such as `llama.block_count`. */
  setting(key: string): unknown;
  /** A tensor is the same object each time, so that a device holds a tied head once. */
  readonly tensors: ReadonlyMap<string, Tensor>;
}
