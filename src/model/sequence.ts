import { field, WordedError, words } from '../request/wording.ts';
import { EngineError, messageOf } from '../request/engine-error.ts';
import { nextTask } from '../async/next-task.ts';
import type { Runner } from './runner.ts';
import { RunnerCache } from './runner-cache.ts';

export interface SequenceLimits {
  /** The length of a row of logits, which may be padded past the tokenizer's last id. */
  readonly logitCount: number;
  /** The most tokens that the cache holds. */
  readonly contextSize: number;
}

/** Gives a runner of the same model to go on with after `failure`, if there is one. */
export type Standby = (failure: unknown) => Promise<Runner | undefined>;

/** A chat's next turn often rewrites the last few tokens of this turn's prompt, such as an empty reasoning block. */
const REWRITTEN_TOKENS = 8;

/**
 * The tokens that a model has read. Whatever its runner cannot keep, it reads again, so a runner changes the
 * time that a call takes and never its answer. Calls must not overlap, and their logits are the caller's to change.
 */
export class Sequence implements SequenceLimits {
  readonly logitCount: number;
  readonly contextSize: number;
  readonly #tokens: number[] = [];
  readonly #standby: Standby | undefined;
  #cache: RunnerCache;
  #reading: Promise<unknown> | undefined;
  #disposal: Promise<void> | undefined;

  constructor(runner: Runner, { logitCount, contextSize }: SequenceLimits, standby?: Standby) {
    this.logitCount = logitCount;
    this.contextSize = contextSize;
    this.#cache = new RunnerCache(runner);
    this.#standby = standby;
  }

  get length(): number {
    return this.#tokens.length;
  }

  /** How many of the tokens the next append need not read again. */
  get cachedLength(): number {
    return this.#cache.length;
  }

  /** What it costs to read one more token on trial, as a share of a pass. It is 1 where going back is not free. */
  get rowCost(): number {
    const { rowCost = 1, snapshots, isAppendOnly } = this.#cache.runner;
    return snapshots || isAppendOnly ? 1 : rowCost;
  }

  passesFor(tokenCount: number): number {
    return Math.ceil(tokenCount / this.#cache.runner.batchSize);
  }

  /** Gives the logits of the last token. After an abort, the batches that were read stay appended. */
  async append(tokens: readonly number[], signal?: AbortSignal): Promise<Float32Array> {
    return (await this.#alone(() => this.#append(tokens, 1, signal)))[0];
  }

  /** Gives the logits of every token, or of the last `rowCount`. */
  appendEach(
    tokens: readonly number[],
    signal?: AbortSignal,
    rowCount = tokens.length,
  ): Promise<Float32Array[]> {
    return this.#alone(() => this.#append(tokens, rowCount, signal));
  }

  /** Gives the logits of every token of each continuation, and leaves the sequence as it was. */
  tryEach(continuations: readonly (readonly number[])[], signal?: AbortSignal): Promise<Float32Array[][]> {
    return this.#alone(async () => {
      const { length } = this;
      const results: Float32Array[][] = [];
      for (const tokens of continuations) {
        this.#cache.expectReturnTo(length);
        results.push(await this.#append(tokens, tokens.length, signal).finally(() => this.#cutBack(length)));
      }
      return results;
    });
  }

  cutBack(length: number): void {
    this.#checkIsIdle();
    this.#cutBack(length);
  }

  /** Cuts back to what `prompt` starts with, short of its last token, whose logits were not kept. */
  keepPrefixOf(prompt: readonly number[]): void {
    const limit = Math.min(this.length, prompt.length - 1);
    let shared = 0;
    while (shared < limit && this.#tokens[shared] === prompt[shared]) shared++;
    this.cutBack(shared);
    // Where two prompts part, a third is likely to. A few tokens to read again are not worth a snapshot.
    if (shared > this.cachedLength + REWRITTEN_TOKENS) this.#cache.expectReturnTo(shared);
    this.#cache.expectReturnTo(prompt.length - REWRITTEN_TOKENS);
  }

  /** Waits for the call that is running, so abort that first. */
  dispose(): Promise<void> {
    return (this.#disposal ??= Promise.allSettled([this.#reading]).then(() => this.#cache.runner.dispose()));
  }

  async #alone<T>(read: () => Promise<T>): Promise<T> {
    this.#checkIsIdle();
    return (this.#reading = read().finally(() => (this.#reading = undefined)));
  }

  #checkIsIdle(): void {
    if (this.#disposal) throw new EngineError('disposed', 'The model was unloaded. Load it again.');
    if (this.#reading) throw new Error('The model is still reading for another call.');
  }

  #cutBack(length: number): void {
    if (!Number.isInteger(length) || length < 0 || length > this.length)
      throw new RangeError(`Cannot keep ${length} of ${this.length} tokens`);
    this.#tokens.length = length;
    this.#cache.cutBack(length);
  }

  async #append(added: readonly number[], rowCount: number, signal?: AbortSignal): Promise<Float32Array[]> {
    this.#check(added);
    const { logitCount } = this;
    const all = this.#tokens.concat(added);
    const rows: Float32Array[] = [];
    while (rows.length < rowCount) {
      signal?.throwIfAborted();
      const logits = await this.#cache
        .readBatch(all, all.length - rowCount + rows.length)
        .catch((failure: unknown) => this.#recoverFrom(failure));
      this.#tokens.push(...all.slice(this.length, this.cachedLength));
      for (let start = 0; start < logits.length; start += logitCount)
        rows.push(logits.subarray(start, start + logitCount));
      await nextTask();
    }
    signal?.throwIfAborted();
    return rows;
  }

  /** Gives no logits. */
  async #recoverFrom(cause: unknown): Promise<Float32Array> {
    // Nobody knows how much of the batch the cache took.
    this.#cache.cutBack(0);
    const runner = await this.#standby?.(cause);
    if (runner) {
      this.#cache = new RunnerCache(runner);
      return new Float32Array();
    }
    if (cause instanceof EngineError) throw cause;
    throw new EngineError(
      'inference_failed',
      `The model's runtime failed (${messageOf(cause)}). Choose a smaller model or context if it recurs.`,
      { cause },
    );
  }

  /** A runner would crash on these, or silently corrupt its cache. */
  #check(tokens: readonly number[]): void {
    const { logitCount, contextSize } = this;
    if (tokens.length === 0) throw new EngineError('invalid_request', 'Give the model at least one token.');
    const stray = tokens.findIndex((token) => !Number.isInteger(token) || token < 0 || token >= logitCount);
    if (stray >= 0) {
      throw new EngineError(
        'invalid_request',
        `Token ${tokens[stray]} is not among the model's ${logitCount}. Check that the tokenizer is its own.`,
      );
    }
    if (this.length + tokens.length > contextSize) {
      throw new WordedError(
        'prompt_too_long',
        words`${this.length + tokens.length} tokens do not fit a context of ${contextSize}. Shorten the input, or raise ${field('contextSize')}.`,
      );
    }
  }
}
