import { verbatimDecoder } from '../../grammar/vocabulary/utf8.ts';

/** Reads the inside of a reasoning block up to its closing marker. Deltas are never taken back. */
export class ReasoningText {
  isClosed = false;
  /** Whether the token that closed the block went on with white space. */
  hasGap = false;
  readonly #decoder = verbatimDecoder();
  readonly #close: string;
  /** White space, then what may be the start of the marker. */
  #held = '';
  #hasStarted = false;

  constructor(close: string) {
    this.#close = close;
  }

  /** Whether `text` would close the block and go on into the answer, where no constraint has checked it. */
  overruns(text: string): boolean {
    const joined = this.#held.slice(-this.#close.length) + text;
    const at = joined.indexOf(this.#close);
    return at !== -1 && /\S/.test(joined.slice(at + this.#close.length));
  }

  /** Returns the reasoning that is now certain. White space at the block's two ends is left out. */
  push(bytes: Uint8Array): string {
    const text = this.#held + this.#decoder.decode(bytes, { stream: true });
    const closeAt = text.indexOf(this.#close);
    this.isClosed = closeAt !== -1;
    this.hasGap = this.isClosed && text.length > closeAt + this.#close.length;
    const certain = text.slice(0, this.isClosed ? closeAt : this.#possibleCloseIn(text)).trimEnd();
    this.#held = this.isClosed ? '' : text.slice(certain.length);
    return this.#release(certain);
  }

  /** For a block that was cut off: returns what was held back. */
  flush(): string {
    const rest = this.#held.trimEnd();
    this.#held = '';
    return this.#release(rest);
  }

  #possibleCloseIn(text: string): number {
    let start = Math.max(0, text.length - this.#close.length);
    while (!this.#close.startsWith(text.slice(start))) start++;
    return start;
  }

  #release(text: string): string {
    const delta = this.#hasStarted ? text : text.trimStart();
    this.#hasStarted ||= delta !== '';
    return delta;
  }
}
