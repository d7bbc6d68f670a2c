/** Ends a text at the first line, after the first, that is indented too little. That line's indent is kept. */
export class IndentLimit {
  isReached = false;
  readonly #leastIndent: number;
  /** The indent so far, while in one. */
  #indent: number | undefined;

  constructor(leastIndent: number) {
    this.#leastIndent = leastIndent;
  }

  /** The part of the next delta that comes before the end. */
  cut(delta: string): string {
    if (this.isReached) return '';
    for (let at = 0; at < delta.length; at++) {
      if (this.#indent !== undefined && ' \t'.includes(delta[at])) this.#indent++;
      else if (this.#indent !== undefined && this.#indent < this.#leastIndent) {
        this.isReached = true;
        return delta.slice(0, at);
      } else this.#indent = delta[at] === '\n' ? 0 : undefined;
    }
    return delta;
  }
}
