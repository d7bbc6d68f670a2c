import { verbatimDecoder } from '../../grammar/vocabulary/utf8.ts';
import type { ModelReader } from '../decode/model-reader.ts';
import type { Job } from '../job.ts';
import type { Cursor } from './cursor.ts';
import type { DraftState } from './notations/notation.ts';

/** The most tokens that the model writes freely for one value or key, and for one decision in all. */
const READING_TOKENS = 64;
const DRAFT_TOKENS = 256;

/** The output as the model goes on with it when nothing is masked. It is written only as far as it is read. */
export class Draft {
  text: string;
  /** Whether a part of `text` has been put in another form than the model's. */
  isRewritten = false;
  readonly #job: Job;
  readonly #model: ModelReader;
  readonly #tokens: number[];
  readonly #decoder = verbatimDecoder();
  readonly #marks: string;
  readonly #most: number;
  #count = 0;
  #hasEnded = false;

  /** The model wants `first` after `output`. The text starts with that of `end`, where `output` has led, if given. */
  constructor(
    job: Job,
    model: ModelReader,
    output: readonly number[],
    first: readonly number[],
    end?: Cursor,
  ) {
    this.#job = job;
    this.#model = model;
    this.#tokens = [...output];
    this.#most = Math.min(DRAFT_TOKENS, model.room - output.length);
    this.#marks = end?.place.notation.quotings('string')[0].close ?? '';
    this.text = end ? end.text + this.#decoder.decode(end.pending, { stream: true }) : '';
    for (const token of first) this.#add(token);
  }

  /** Writes on until `reader` can tell what the text from `offset` says. It must tell once the draft is not open. */
  async read<Reading>(
    offset: number,
    reader: (text: string, state: DraftState) => Reading | undefined,
  ): Promise<Reading> {
    const { start, writable } = this.#job;
    const most = Math.min(this.#most, this.#count + READING_TOKENS);
    for (;;) {
      const state = this.#hasEnded ? 'ended' : this.#count >= most ? 'cut' : 'open';
      const reading = reader(this.text.slice(offset), state);
      if (reading !== undefined || state !== 'open') return reading as Reading;
      const [logits] = await this.#model.read(this.#tokens);
      this.#add(start.sampler.sample(logits, writable));
    }
  }

  /** Changes what readers see, and not what the model goes on from. */
  rewrite(offset: number, length: number, text: string): void {
    this.text = this.text.slice(0, offset) + text + this.text.slice(offset + length);
    this.isRewritten = true;
  }

  /** Takes its tokens back from the sampler. */
  discard(): void {
    this.#job.start.sampler.rollback(this.#count);
    this.#count = 0;
    this.#hasEnded = true;
  }

  #add(token: number): void {
    const { vocabulary, start } = this.#job;
    const text = this.#decoder.decode(vocabulary.bytesOf(token), { stream: true });
    // A control token ends the reply or the call, unless the notation writes its strings with one.
    this.#hasEnded = vocabulary.isEnd(token) || (vocabulary.isControl(token) && !this.#marks.includes(text));
    if (this.#hasEnded) return;
    start.sampler.accept(token);
    this.#tokens.push(token);
    this.#count++;
    this.text += text;
  }
}
