import { EngineError, messageOf } from '../errors/engine-error.ts';
import type { Backend } from '../model/backend.ts';
import { nextTask } from './next-task.ts';

/** A backend's cache and the tokens in it, so that a prompt is fed only from where it differs. */
export class Context {
  readonly #backend: Backend;
  readonly #batchSize: number;
  readonly #tokens: number[] = [];
  /** After a failure, nobody knows how much of the last batch the cache took. */
  #isSpoilt = false;

  constructor(backend: Backend, batchSize: number) {
    this.#backend = backend;
    this.#batchSize = batchSize;
  }

  get size(): number {
    return this.#backend.contextSize;
  }

  passesFor(tokenCount: number): number {
    return Math.ceil(tokenCount / this.#batchSize);
  }

  /** Has the next prompt read afresh. */
  distrust(): void {
    this.#isSpoilt = true;
  }

  /** Cuts the cache back to a prefix of `prompt`, and returns the length of that prefix. */
  async rewindFor(prompt: readonly number[]): Promise<number> {
    const tokens = this.#tokens;
    // The last token is always fed again, because its logits were not kept.
    const limit = this.#isSpoilt ? 0 : Math.min(tokens.length, prompt.length - 1);
    let shared = 0;
    while (shared < limit && tokens[shared] === prompt[shared]) shared++;
    if (shared === tokens.length && !this.#isSpoilt) return shared;

    if (!this.#backend.truncate) shared = 0;
    await this.#guarded(async () => (shared > 0 ? this.#backend.truncate?.(shared) : this.#backend.reset()));
    this.#isSpoilt = false;
    tokens.length = shared;
    return shared;
  }

  /** Appends at least one token, and returns the logits of the last. */
  async feed(tokens: readonly number[], signal: AbortSignal): Promise<Float32Array> {
    for (let start = 0; ; start += this.#batchSize) {
      const batch = tokens.slice(start, start + this.#batchSize);
      const logits = await this.#guarded(() => this.#backend.forward(batch));
      this.#tokens.push(...batch);
      await nextTask();
      signal.throwIfAborted();
      if (start + batch.length === tokens.length) return logits;
    }
  }

  async #guarded<T>(call: () => Promise<T>): Promise<T> {
    try {
      return await call();
    } catch (cause) {
      this.#isSpoilt = true;
      if (cause instanceof EngineError) throw cause;
      throw new EngineError('inference_failed', `The model failed to run: ${messageOf(cause)}`, { cause });
    }
  }
}
