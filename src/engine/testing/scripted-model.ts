import { idOf, tinyTokenizerJson, TOKEN_COUNT } from '../../generate/prompt/testing/tiny-tokenizer.ts';
import type { LoadedModel } from '../../model/loaded-model.ts';
import type { Pass, Runner } from '../../model/runner.ts';
import { Sequence } from '../../model/sequence.ts';

export const END = idOf('<|im_end|>');
export const PADDING = TOKEN_COUNT + 3;
const REPLY_START = idOf('<|im_start|>');

/** A runner that wants to write a given reply, and throws if its contract is broken. */
export class ScriptedRunner implements Runner {
  readonly batchSize = 8;
  isAppendOnly = false;
  readonly logitCount = TOKEN_COUNT + 10;
  contextSize = 512;
  /** For each step of the reply, a token or tokens from most to least wanted. After them it wants `END`. */
  reply: (number | number[])[] = [];
  /** Runs in each pass, after the cache has taken the tokens. Resolves in a microtask by default. */
  duringPass: (logits: Float32Array) => unknown = () => {};
  cache: number[] = [];
  batches: number[][] = [];
  isDisposed = false;
  #isBusy = false;

  async run({ tokens, position, logitRows }: Pass) {
    this.#assertIdle();
    if (tokens.length === 0 || tokens.length > this.batchSize) throw new Error(`A batch of ${tokens.length}`);
    if (position + tokens.length > this.contextSize) throw new Error('The cache overflowed');
    const isCut = position > 0 && position < this.cache.length;
    if (position > this.cache.length || (isCut && this.isAppendOnly))
      throw new Error(`A pass at ${position}`);
    this.cache = [...this.cache.slice(0, position), ...tokens];
    this.batches.push([...tokens]);

    const rowCount = Math.max(logitRows, 1);
    const logits = new Float32Array(rowCount * this.logitCount);
    for (let row = 0; row < rowCount; row++) {
      const last = this.cache.length - rowCount + row;
      const wishes = [this.reply[last - this.cache.lastIndexOf(REPLY_START, last)] ?? END].flat();
      wishes.forEach((id, rank) => (logits[row * this.logitCount + id] = 1000 - 100 * rank));
    }
    this.#isBusy = true;
    try {
      await this.duringPass(logits.subarray(-this.logitCount));
    } finally {
      this.#isBusy = false;
    }
    return logits.subarray(0, logitRows * this.logitCount);
  }

  async dispose() {
    this.#assertIdle();
    this.isDisposed = true;
  }

  #assertIdle() {
    if (this.#isBusy || this.isDisposed) throw new Error('The runner is busy or disposed of');
  }
}

/** Its prompt is each message's bytes and `END`, then one token that starts the reply. */
export function scriptedModel(runner: ScriptedRunner, overrides: Partial<LoadedModel> = {}): LoadedModel {
  return {
    id: 'scripted',
    runtime: 'bridle',
    placement: () => ({ device: 'wasm' }),
    sequence: new Sequence(runner, runner),
    tokenizerJson: tinyTokenizerJson(),
    tokenizerConfig: {
      eos_token: '</s>',
      chat_template: '{% for m in messages %}{{ m.content }}<|im_end|>{% endfor %}<|im_start|>',
    },
    endTokens: [],
    ...overrides,
  };
}
