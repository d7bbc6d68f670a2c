import { verbatimDecoder } from '../../grammar/vocabulary/utf8.ts';

/** Turns tokens' bytes into text deltas that are never taken back: whole characters, and no part of a stop string. */
export class OutputText {
  readonly #decoder = verbatimDecoder();
  readonly #stopStrings: readonly string[];
  #held = '';
  #stopString: string | undefined;

  constructor(stopStrings: readonly string[]) {
    this.#stopStrings = stopStrings;
  }

  /** The one that has ended the text. */
  get stopString(): string | undefined {
    return this.#stopString;
  }

  /** Whether a stop string has ended the text. */
  get isStopped(): boolean {
    return this.#stopString !== undefined;
  }

  /** Returns the text that is now certain, which may be none. */
  push(bytes: Uint8Array): string {
    this.#held += this.#decoder.decode(bytes, { stream: true });
    const stopAt = this.#earliestStop();
    if (stopAt === undefined) return this.#release(this.#earliestPossibleStop());
    this.#stopString = this.#stopStrings.find((stop) => this.#held.startsWith(stop, stopAt));
    this.#held = this.#held.slice(0, stopAt);
    return this.flush();
  }

  /** Returns what was held back as the possible start of a stop string. Half a character is dropped. */
  flush(): string {
    return this.#release(this.#held.length);
  }

  #earliestStop(): number | undefined {
    const starts = this.#stopStrings.map((stop) => this.#held.indexOf(stop)).filter((start) => start !== -1);
    return starts.length > 0 ? starts.reduce((a, b) => Math.min(a, b)) : undefined;
  }

  #earliestPossibleStop(): number {
    let start = 0;
    for (; start < this.#held.length; start++) {
      const tail = this.#held.slice(start);
      if (this.#stopStrings.some((stop) => stop.startsWith(tail))) break;
    }
    return start;
  }

  #release(length: number): string {
    const delta = this.#held.slice(0, length);
    this.#held = this.#held.slice(length);
    return delta;
  }
}
