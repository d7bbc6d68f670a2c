import type { Job } from './job.ts';
import { OutputText } from './output-text.ts';
import type { Completion } from './result.ts';

/** The output of one job as it grows. It decides what is written, and knows nothing of how the model runs. */
export class Draft {
  /** An end token is among them, if the model wrote one. */
  readonly tokens: number[] = [];
  readonly #job: Job;
  readonly #output: OutputText;
  #unread = '';
  #hasEnded = false;

  constructor(job: Job) {
    this.#job = job;
    this.#output = new OutputText(job.stop);
    for (const token of job.prompt) job.sampler.accept(token);
  }

  get isOver(): boolean {
    return this.#hasEnded || this.#output.isStopped || this.tokens.length >= this.#job.maxTokens;
  }

  /** Writes the model's choice, or what takes its place so that the output can still be finished. */
  writeSampled(logits: Float32Array, mask: Uint32Array): void {
    const { sampler, closeInTime } = this.#job;
    const drawn = sampler.sample(logits, mask);
    const token = closeInTime ? closeInTime.steer(drawn, sampler, logits, mask) : drawn;
    if (token === undefined) this.#hasEnded = true;
    else this.#write(token);
  }

  /** Writes all that the grammar forces from here. */
  writeForced(): void {
    const { jumpForward, closeInTime } = this.#job;
    while (jumpForward && !this.isOver) {
      const forced = jumpForward.forcedTokens(this.tokens);
      if (forced.length === 0) {
        this.#hasEnded = jumpForward.isAtEnd;
        return;
      }
      for (const token of forced) {
        // Where the tokenizer's spelling is too long for the limit, a shorter one is steered to.
        if (this.isOver || closeInTime?.admit(token) === false) return;
        this.#write(token);
      }
    }
  }

  /** The text that has become certain since the last call. */
  readDelta(): string {
    const delta = this.#unread + (this.isOver ? this.#output.flush() : '');
    this.#unread = '';
    return delta;
  }

  /** Once it is over and its last delta has been read. */
  outcome(): Omit<Completion, 'usage'> {
    const { constraint, closeInTime } = this.#job;
    const { text, isStopped } = this.#output;
    const isWhole = isStopped ? constraint.isSentence(text) : constraint.isComplete();
    if (isWhole && closeInTime?.hasSteered) return { text, finishReason: 'length', steered: true };
    // An output that the grammar would have ended here anyway has lost nothing to the limit.
    const isUnhurried = isStopped || this.#hasEnded || constraint.isExhausted();
    return { text, finishReason: isWhole && isUnhurried ? 'stop' : 'length' };
  }

  #write(token: number): void {
    const { vocabulary, constraint, sampler } = this.#job;
    this.tokens.push(token);
    this.#hasEnded = vocabulary.isEnd(token);
    if (this.#hasEnded) return;
    if (!constraint.accept(token))
      throw new Error(`The matcher refused token ${token}, which it had allowed.`);
    sampler.accept(token);
    this.#unread += this.#output.push(vocabulary.bytesOf(token));
  }
}
