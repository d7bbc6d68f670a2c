import { verbatimDecoder } from '../../grammar/vocabulary/utf8.ts';
import type { Job } from '../job.ts';
import type { Cursor } from './cursor.ts';
import { inputOf } from './wish.ts';

const CODE = /\b[A-Z]{2,5}\b/g;
const OPENING = /^ ?["']?$/;

/** Tells whether a token would make a value that is copied from a request's input. */
export class InputWords {
  readonly #job: Job;
  #lowerCase: string | undefined;
  #codes: readonly string[] | undefined;

  constructor(job: Job) {
    this.#job = job;
  }

  /** The short words in capitals, such as JPY. */
  get codes(): readonly string[] {
    return (this.#codes ??= [...new Set(inputOf(this.#job).match(CODE))]);
  }

  textOf(token: number): string {
    const { vocabulary } = this.#job;
    return vocabulary.isEnd(token) ? '' : verbatimDecoder().decode(vocabulary.bytesOf(token));
  }

  /** Whether the token has only what comes before a scalar's text. */
  isOpening(cursor: Cursor, token: number): boolean {
    return cursor.place.part !== 'scalar' && OPENING.test(this.textOf(token));
  }

  /** The value with the token, in lower case, if that starts a word of the input. */
  copiedStart(cursor: Cursor, token: number): string | undefined {
    const start = valueWith(cursor, this.textOf(token))?.text ?? '';
    return /^-$|[\p{L}\p{N}]$/u.test(start) && this.#has(start, () => true) ? start : undefined;
  }

  /** For an allowed token. It counts with the text that it forces, since the E of EUR also starts "Extract". */
  areReachedBy(cursor: Cursor, token: number): boolean {
    const next = cursor.afterToken(token) as Cursor;
    const forced = verbatimDecoder().decode(next.lookahead.forcedText(next.position).bytes);
    const value = valueWith(cursor, this.textOf(token) + forced);
    const end = value?.isWhole || next === cursor ? undefined : next.after(forced);
    const takes = (char: string): boolean =>
      (end?.after(char) ?? end?.after(char.toUpperCase())) !== undefined;
    return value !== undefined && this.#has(value.text, takes);
  }

  /** As the start of a word, whose next character, if it has one, `takes` must allow. The digits of a negative number are none. */
  #has(text: string, takes: (char: string) => boolean): boolean {
    const input = (this.#lowerCase ??= inputOf(this.#job).toLowerCase().replaceAll('−', '-'));
    const joined = /^\d/.test(text) ? /(?:[\p{L}\p{N}]|(?<![\p{L}\p{N}])-)$/u : /[\p{L}\p{N}]$/u;
    if (text === '') return true;
    for (let at = input.indexOf(text); at >= 0; at = input.indexOf(text, at + 1)) {
      if (joined.test(input.slice(Math.max(0, at - 2), at))) continue;
      const after = input.slice(at + text.length, at + text.length + 2);
      const char = /^[\p{L}\p{N}]/u.exec(after)?.[0];
      if (text === '-' ? /^\p{Sc}?\d/u.test(after) : !char || takes(char)) return true;
    }
    return false;
  }
}

/** The scalar at `cursor` in lower case, were `more` to follow. */
function valueWith({ place, text }: Cursor, more: string): { text: string; isWhole: boolean } | undefined {
  const reading = place.notation.readValue(text.slice(place.leadFrom) + more, 'cut', place);
  if (reading?.kind !== 'scalar') return undefined;
  return { text: reading.text.toLowerCase(), isWhole: reading.length !== undefined };
}
