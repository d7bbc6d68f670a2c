import { messageOf } from '../../request/engine-error.ts';

/** Keeps the answer to the newest question, one question at a time. A failure leaves the last answer standing. */
export class LatestAnswer<Answer> {
  value: Answer | undefined = $state.raw();
  /** Why the newest question has no answer. */
  failure: string | undefined = $state();
  readonly #pauseMs: number;
  #question: (() => Promise<Answer>) | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isAsking = false;

  constructor(pauseMs: number) {
    this.#pauseMs = pauseMs;
  }

  /** Returns the way to withdraw the question, which suits an effect. */
  ask(question: () => Promise<Answer>): () => void {
    this.#question = question;
    this.#timer = setTimeout(() => this.#catchUp(), this.#pauseMs);
    return () => {
      clearTimeout(this.#timer);
      this.#question = undefined;
    };
  }

  async #catchUp(): Promise<void> {
    if (this.#isAsking) return;
    this.#isAsking = true;
    for (let asked; this.#question && this.#question !== asked;) {
      asked = this.#question;
      try {
        const value = await asked();
        if (asked === this.#question) [this.value, this.failure] = [value, undefined];
      } catch (error) {
        if (asked === this.#question) this.failure = messageOf(error);
      }
    }
    this.#isAsking = false;
  }
}
