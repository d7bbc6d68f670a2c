/** A model runtime: token ids in, logits out. Calls must not overlap. */
export interface Backend {
  /** The length of the logits, which may be padded past the tokenizer's last id. */
  readonly logitCount: number;
  /** The most tokens that the cache holds. */
  readonly contextSize: number;
  /** Appends at least one token to the cache. The logits of the last one are the caller's to change. */
  forward(tokens: readonly number[]): Promise<Float32Array>;
  /** Empties the cache. */
  reset(): Promise<void>;
  /** Keeps the first `length` tokens of the cache. Absent where the runtime cannot roll back. */
  truncate?(length: number): void;
  dispose(): Promise<void>;
}
