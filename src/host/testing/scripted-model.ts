import { idOf, tinyTokenizerJson, TOKEN_COUNT } from '../../chat/testing/tiny-tokenizer.ts';
import type { Backend } from '../../model/backend.ts';
import type { LoadedModel } from '../../model/loaded-model.ts';

export const END = idOf('<|im_end|>');
export const PADDING = TOKEN_COUNT + 3;
const REPLY_START = idOf('<|im_start|>');
const BATCH_SIZE = 8;

/** A backend that wants to write a given reply, and throws if its contract is broken. */
export class ScriptedBackend implements Backend {
  readonly logitCount = TOKEN_COUNT + 10;
  contextSize = 512;
  /** For each step of the reply, a token or tokens from most to least wanted. After them it wants `END`. */
  reply: (number | number[])[] = [];
  /** Runs in each pass, after the cache has taken the tokens. Resolves in a microtask by default, as WASM does. */
  duringPass: (logits: Float32Array) => unknown = () => {};
  cache: number[] = [];
  batches: number[][] = [];
  isDisposed = false;
  #isBusy = false;

  async forward(tokens: readonly number[]) {
    this.#assertIdle();
    if (tokens.length === 0 || tokens.length > BATCH_SIZE) throw new Error(`A batch of ${tokens.length}`);
    if (this.cache.length + tokens.length > this.contextSize) throw new Error('The cache overflowed');
    this.cache.push(...tokens);
    this.batches.push([...tokens]);

    const step = this.cache.length - 1 - this.cache.lastIndexOf(REPLY_START);
    const logits = new Float32Array(this.logitCount);
    [this.reply[step] ?? END].flat().forEach((id, rank) => (logits[id] = 1000 - 100 * rank));
    this.#isBusy = true;
    try {
      await this.duringPass(logits);
    } finally {
      this.#isBusy = false;
    }
    return logits;
  }

  async reset() {
    this.#assertIdle();
    this.cache = [];
  }

  truncate? = (length: number) => {
    this.#assertIdle();
    this.cache.length = length;
  };

  async dispose() {
    this.#assertIdle();
    this.isDisposed = true;
  }

  #assertIdle() {
    if (this.#isBusy || this.isDisposed) throw new Error('The backend is busy or disposed of');
  }
}

/** Its prompt is each message's bytes and `END`, then one token that starts the reply. */
export function scriptedModel(backend: ScriptedBackend, overrides: Partial<LoadedModel> = {}): LoadedModel {
  return {
    id: 'scripted',
    runtime: 'onnx',
    device: 'wasm',
    backend,
    batchSize: BATCH_SIZE,
    tokenizerJson: tinyTokenizerJson(),
    tokenizerConfig: {
      eos_token: '</s>',
      chat_template: '{% for m in messages %}{{ m.content }}<|im_end|>{% endfor %}<|im_start|>',
    },
    endTokens: [],
    ...overrides,
  };
}
