import type { Program } from './program.ts';

export interface Pass {
  /** From one to `batchSize` ids, each within the vocabulary. */
  tokens: readonly number[];
  /** Of the first token. What the KV cache holds from there on is overwritten. At 0, recurrent state starts afresh. */
  position: number;
  /** How many tokens, counted from the last, logits are wanted for. It may be 0. */
  logitRows: number;
}

/** A program loaded onto a device. It checks nothing and keeps no length: a `Sequence` does. Calls must not overlap. */
export interface Runner {
  readonly batchSize: number;
  /** Gives `logitRows` rows, one after another, in an array that is the caller's. */
  run(pass: Pass): Promise<Float32Array>;
  /** What each further token and its logits add to a pass of one token, as a share of it. Default 1. */
  readonly rowCost?: number;
  /** Present when the program has recurrent layers, whose state cannot be cut back. Slots count from 0. */
  readonly snapshots?: { save(slot: number): void; restore(slot: number): void };
  /** Set when a pass can start only at 0, or where the last one ended. */
  readonly isAppendOnly?: boolean;
  dispose(): Promise<void>;
}

/** How many snapshots a runner holds. */
export const SNAPSHOT_SLOTS = 4;

export interface RunnerOptions {
  contextSize: number;
  signal?: AbortSignal;
}

/** What each device exports. It reads the program's tensors. */
export type OpenRunner = (program: Program, options: RunnerOptions) => Promise<Runner>;
