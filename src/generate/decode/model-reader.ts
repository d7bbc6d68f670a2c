import type { Sequence } from '../../model/sequence.ts';

/** Gives the model's logits for any output after one prompt, and reads only what the sequence lacks of it. */
export class ModelReader {
  /** The prompt counts as one, however it is batched. */
  passes = 0;
  readonly #sequence: Sequence;
  readonly #prompt: readonly number[];
  readonly #signal: AbortSignal;
  #output: readonly number[];
  /** The logits of the last tokens of `#output` that nobody has had yet. */
  #spareRows: Float32Array[] = [];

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

  /**
   * One row for each of the last `rowCount` tokens, of which the prompt's last may be the first. If this takes a
   * pass, that also reads what `guess` gives, so that an output which goes on so needs none.
   */
  async read(
    output: readonly number[],
    rowCount = 1,
    guess?: () => readonly number[],
  ): Promise<Float32Array[]> {
    const shared = sharedLength(this.#output, output);
    const spare = this.#spareRows;
    const firstSpare = spare.length - (this.#output.length - output.length + rowCount);
    if (shared === output.length && firstSpare >= 0)
      return spare.splice(0, firstSpare + rowCount).slice(firstSpare);

    const sequence = this.#sequence;
    const promptLength = this.#prompt.length;
    sequence.cutBack(Math.min(sequence.length, promptLength + Math.min(shared, output.length - rowCount)));
    const guessed = guess?.().slice(0, this.room - output.length) ?? [];
    this.#output = [...output, ...guessed];
    this.#spareRows = [];
    const unread = [
      ...this.#prompt.slice(sequence.length),
      ...this.#output.slice(Math.max(0, sequence.length - promptLength)),
    ];
    this.passes += this.passes === 0 ? 1 : sequence.passesFor(unread.length);
    const rows = await sequence.appendEach(unread, this.#signal, rowCount + guessed.length);
    this.#spareRows = rows.splice(rowCount);
    return rows;
  }

  /** The logits after `output`, had it followed a shorter prompt. The next read has to read the own prompt again. */
  async readUnder(prompt: readonly number[], output: readonly number[]): Promise<Float32Array> {
    const sequence = this.#sequence;
    const shared = Math.min(sharedLength(this.#prompt, prompt), prompt.length - 1, sequence.length);
    const unread = [...prompt.slice(shared), ...output];
    sequence.cutBack(shared);
    this.passes += sequence.passesFor(unread.length);
    return sequence.append(unread, this.#signal).finally(() => sequence.cutBack(shared));
  }
}

export function sharedLength<Item>(a: ArrayLike<Item>, b: ArrayLike<Item>): number {
  let length = 0;
  while (length < a.length && length < b.length && a[length] === b[length]) length++;
  return length;
}
