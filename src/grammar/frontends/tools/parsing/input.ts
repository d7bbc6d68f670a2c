import { WHITESPACE, type Head } from '../parts.ts';

/** A piece of parsing that pauses when it runs out of text. So it cannot tell where the text was split. */
export type Parsing<Result = void> = Generator<void, Result, void>;

/** Ends a reading of text that the grammar would not have written, such as text ended by a stop string. */
export class Mismatch extends Error {}

/** The text that has arrived and is not yet read. Offsets are in UTF-16 units from its start. */
export class Input {
  #text = '';
  #at = 0;
  #hasEnded = false;

  append(text: string): void {
    this.#text = this.#text.slice(this.#at) + text;
    this.#at = 0;
  }

  end(): void {
    this.#hasEnded = true;
  }

  /** Empty at the end of the reply. */
  *peek(offset = 0): Parsing<string> {
    while (this.#at + offset >= this.#text.length && !this.#hasEnded) yield;
    return this.#text.charAt(this.#at + offset);
  }

  /** Takes one whole character. */
  *next(): Parsing<string> {
    let char = yield* this.peek();
    if (char === '') throw new Mismatch();
    if (!char.isWellFormed()) char += yield* this.peek(1);
    this.#at += char.length;
    return char;
  }

  *has(text: string, offset = 0): Parsing<boolean> {
    for (let i = 0; i < text.length; i++) if ((yield* this.peek(offset + i)) !== text[i]) return false;
    return true;
  }

  *skip(text: string): Parsing<boolean> {
    const isThere = yield* this.has(text);
    if (isThere) this.#at += text.length;
    return isThere;
  }

  *expect(text: string): Parsing {
    if (!(yield* this.skip(text))) throw new Mismatch();
  }

  *skipSpace(): Parsing {
    const length = yield* this.#afterSpace(0);
    this.#at += length;
  }

  /** Hands on each character before `marker`, and takes the marker. */
  *until(marker: string, emit: (char: string) => void): Parsing {
    while (!(yield* this.skip(marker))) emit(yield* this.next());
  }

  *textUntil(marker: string): Parsing<string> {
    let text = '';
    yield* this.until(marker, (char) => (text += char));
    return text;
  }

  *sees(heads: readonly Head[]): Parsing<boolean> {
    for (const head of heads) if (yield* this.#seesHead(head)) return true;
    return false;
  }

  *#seesHead(head: Head): Parsing<boolean> {
    let offset = 0;
    for (const part of head) {
      if (typeof part !== 'string') offset = yield* this.#afterSpace(offset);
      else if (yield* this.has(part, offset)) offset += part.length;
      else return false;
    }
    return true;
  }

  *#afterSpace(offset: number): Parsing<number> {
    while (isSpace(yield* this.peek(offset))) offset++;
    return offset;
  }
}

export function isSpace(char: string): boolean {
  return char !== '' && WHITESPACE.includes(char);
}
