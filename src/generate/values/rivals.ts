import { verbatimDecoder } from '../../grammar/vocabulary/utf8.ts';
import type { ModelReader } from '../decode/model-reader.ts';
import type { Job } from '../job.ts';
import { modelOdds } from '../sampling/odds.ts';
import type { Weighing } from '../sampling/weigh.ts';
import type { Cursor } from './cursor.ts';
import { inputOf, STRONG_RIVAL } from './wish.ts';

/** The least probability for which a second opinion is asked. The CHF of "80 CHF" had 0.06 beside a shown USD. */
const FAINT_RIVAL = 0.04;
/** Each costs two readings of the prompt. */
const MOST_OPINIONS = 3;
const SPELLINGS = 8;
const CODE = /\b[A-Z]{2,5}\b/g;
const CODE_START = /^[ "]*([A-Z]+)$/;

/** A token that starts a word of the input. */
interface Rival {
  token: number;
  /** The value with it, in lower case. */
  start: string;
}

/**
 * Shown a list without JPY, a model takes a member by itself, and the JPY of its input is only the runner-up. So is
 * the Tokyo of its input where Japan is right. What the model writes when it is shown no list tells the two apart.
 */
export class Rivals {
  readonly #job: Job;
  readonly #model: ModelReader;
  #input: string | undefined;
  #inputCodes: readonly string[] | undefined;
  #opinions = 0;

  constructor(job: Job, model: ModelReader) {
    this.#job = job;
    this.#model = model;
  }

  /** The runner-up after `cursor`, if it is worth looking into at the price of a pass. */
  notable(weighing: Weighing, cursor: Cursor): number | undefined {
    const sign = this.#hiddenSign(weighing, cursor);
    return sign && this.#barePrompt() ? sign.token : this.#find(weighing, cursor, STRONG_RIVAL).at(0)?.token;
  }

  /** The runner-up after `output`, if the model means that: a blocked token, perhaps after an allowed one. */
  async meant(weighing: Weighing, cursor: Cursor, output: readonly number[]): Promise<number[] | undefined> {
    const sign = this.#hiddenSign(weighing, cursor);
    const rivals = sign
      ? [sign]
      : [...this.#find(weighing, cursor, FAINT_RIVAL), ...this.#codes(weighing, cursor)];
    if (rivals.length === 0) return undefined;
    const prompt = this.#barePrompt();
    if (!prompt) {
      const [strong] = this.#find(weighing, cursor, STRONG_RIVAL);
      return strong && [strong.token];
    }
    this.#opinions++;
    const copies = await this.#copiesUnder(prompt, output, cursor);
    const probabilityOf = (rival: Rival): number =>
      copies
        .filter(({ start }) => start.startsWith(rival.start) || rival.start.startsWith(start))
        .reduce((sum, { probability }) => sum + probability, 0);
    const token = rivals.find((rival) => probabilityOf(rival) > 0.5)?.token;
    if (token === undefined) return undefined;
    const next = cursor.afterToken(token);
    if (!next) return [token];
    // The U of UAH also starts USD.
    const [copy] = await this.#copiesUnder(prompt, [...output, token], next);
    return copy?.probability > 0.5 && !next.afterToken(copy.token) ? [token, copy.token] : undefined;
  }

  /** Of the tokens that the model would write after another prompt, those that copy from the input. The likeliest first. */
  async #copiesUnder(
    prompt: readonly number[],
    output: readonly number[],
    cursor: Cursor,
  ): Promise<(Rival & { probability: number })[]> {
    const likeliest = modelOdds(await this.#model.readUnder(prompt, output)).top(SPELLINGS);
    return likeliest.flatMap(({ token, logprob }) => {
      const start = this.#copiedStart(cursor, token);
      return start ? [{ token, start, probability: Math.exp(logprob) }] : [];
    });
  }

  #barePrompt(): readonly number[] | undefined {
    return this.#opinions < MOST_OPINIONS ? this.#job.barePrompt?.() : undefined;
  }

  /** The likeliest first. There are none where the value that the mask leaves is in the input too. */
  #find(weighing: Weighing, cursor: Cursor, least: number): Rival[] {
    const found = this.#copying(weighing, cursor, least);
    return found.length === 0 || this.#leadsToInput(cursor, likeliestAllowed(weighing)) ? [] : found;
  }

  /** Shown a list of codes, a model hardly thinks of the input's own, so one counts however faint it is. */
  #codes(weighing: Weighing, cursor: Cursor): Rival[] {
    const codes = (this.#inputCodes ??= inputOf(this.#job).match(CODE) ?? []);
    if (codes.length === 0 || !CODE_START.test(this.#textOf(likeliestAllowed(weighing)))) return [];
    const allowed = Array.from(weighing.shares, ([token, probability]) => ({ token, probability }));
    const rivals = [...weighing.rivals, ...allowed].filter(({ token }) => {
      const start = CODE_START.exec(this.#textOf(token))?.[1];
      return start !== undefined && codes.some((code) => code.includes(start));
    });
    return this.#find({ ...weighing, rivals }, cursor, 0);
  }

  /** A blocked ` -` beside a lone space, which does not yet show whether the model would drop the sign or take another number. */
  #hiddenSign(weighing: Weighing, cursor: Cursor): Rival | undefined {
    const sign = this.#copying(weighing, cursor, FAINT_RIVAL).find(({ start }) => start === '-');
    return sign && this.#textOf(likeliestAllowed(weighing)) === ' ' ? sign : undefined;
  }

  #copying({ rivals }: Weighing, cursor: Cursor, least: number): Rival[] {
    const { part, container } = cursor.place;
    if (part !== 'lead' && part !== 'scalar' && !(part === 'gap' && container?.kind === 'array')) return [];
    return rivals.flatMap(({ token, probability }) => {
      const start = probability >= least && this.#copiedStart(cursor, token);
      return start ? [{ token, start }] : [];
    });
  }

  #copiedStart(cursor: Cursor, token: number): string | undefined {
    const start = valueWith(cursor, this.#textOf(token))?.text ?? '';
    return /^-$|[\p{L}\p{N}]$/u.test(start) && this.#isInInput(start, false) ? start : undefined;
  }

  /** The token counts with the text that it forces, since the E of EUR also starts "Extract". */
  #leadsToInput(cursor: Cursor, token: number): boolean {
    const next = cursor.afterToken(token) as Cursor;
    const forced = verbatimDecoder().decode(next.lookahead.forcedText(next.position).bytes);
    const value = valueWith(cursor, this.#textOf(token) + forced);
    return value !== undefined && this.#isInInput(value.text, value.isWhole || next === cursor);
  }

  /** At the start of a word. The digits of a negative number are none. */
  #isInInput(text: string, isWhole: boolean): boolean {
    const input = (this.#input ??= inputOf(this.#job).toLowerCase().replaceAll('−', '-'));
    const joined = /^\d/.test(text) ? /(?:[\p{L}\p{N}]|(?<![\p{L}\p{N}])-)$/u : /[\p{L}\p{N}]$/u;
    const goesOn = text === '-' ? /^(?!\p{Sc}?\d)/u : isWhole ? /^[\p{L}\p{N}]/u : /(?!)/;
    if (text === '') return true;
    for (let at = input.indexOf(text); at >= 0; at = input.indexOf(text, at + 1)) {
      const end = at + text.length;
      if (!joined.test(input.slice(Math.max(0, at - 2), at)) && !goesOn.test(input.slice(end, end + 2)))
        return true;
    }
    return false;
  }

  #textOf(token: number): string {
    const { vocabulary } = this.#job;
    return vocabulary.isEnd(token) ? '' : verbatimDecoder().decode(vocabulary.bytesOf(token));
  }
}

const likeliestAllowed = ({ shares }: Weighing): number =>
  [...shares].reduce((a, b) => (b[1] > a[1] ? b : a))[0];

/** The scalar at `cursor` in lower case, were `more` to follow. */
function valueWith({ place, text }: Cursor, more: string): { text: string; isWhole: boolean } | undefined {
  const reading = place.notation.readValue(text.slice(place.leadFrom) + more, 'cut', place);
  if (reading?.kind !== 'scalar') return undefined;
  return { text: reading.text.toLowerCase(), isWhole: reading.length !== undefined };
}
