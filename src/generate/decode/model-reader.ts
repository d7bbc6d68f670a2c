import type { Sequence } from '../../model/sequence.ts';

/** Gives the model's logits for any output after one prompt, and reads only what the sequence lacks of it. */
export class ModelReader {
  /** The prompt counts as one, however it is batched. */
  passes = 0;
  readonly #sequence: Sequence;
  readonly #prompt: readonly number[];
  readonly #signal: AbortSignal;
  #output: readonly number[];

  /** The sequence holds a start of `prompt` and then `output`. */
  constructor(
    sequence: Sequence,
    prompt: readonly number[],
    signal: AbortSignal,
    output: readonly number[] = [],
  ) {
    this.#sequence = sequence;
    this.#prompt = prompt;
    this.#signal = signal;
    this.#output = [...output];
  }

  /** The most tokens of output that the context holds. */
  get room(): number {
    return this.#sequence.contextSize - this.#prompt.length;
  }

  /** One row for each of the last `rowCount` tokens, of which the prompt's last may be the first. */
  async read(output: readonly number[], rowCount = 1): Promise<Float32Array[]> {
    const sequence = this.#sequence;
    const promptLength = this.#prompt.length;
    const kept = Math.min(sharedLength(this.#output, output), output.length - rowCount);
    sequence.cutBack(Math.min(sequence.length, promptLength + kept));
    const unread = [
      ...this.#prompt.slice(sequence.length),
      ...output.slice(Math.max(0, sequence.length - promptLength)),
    ];
    this.#output = [...output];
    this.passes += this.passes === 0 ? 1 : sequence.passesFor(unread.length);
    return sequence.appendEach(unread, this.#signal, rowCount);
  }
}

export function sharedLength<Item>(a: ArrayLike<Item>, b: ArrayLike<Item>): number {
  let length = 0;
  while (length < a.length && length < b.length && a[length] === b[length]) length++;
  return length;
}
