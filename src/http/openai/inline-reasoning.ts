/** Puts reasoning back in the text, between `<think>` tags, for clients that look for it there. */
export class InlineReasoning {
  #isOpen = false;

  push(reasoning: string, text: string): string {
    const opener = reasoning && !this.#isOpen ? '<think>' : '';
    this.#isOpen ||= reasoning !== '';
    return opener + reasoning + (text && this.close() + text);
  }

  close(): string {
    const closer = this.#isOpen ? '</think>' : '';
    this.#isOpen = false;
    return closer;
  }
}
