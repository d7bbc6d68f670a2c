import type { ModelReader } from '../decode/model-reader.ts';
import type { Job } from '../job.ts';
import type { Weighing } from '../sampling/weigh.ts';
import type { Cursor } from './cursor.ts';
import { InputWords } from './input-words.ts';
import { SecondOpinion, type Rival } from './second-opinion.ts';
import { STRONG_RIVAL } from './wish.ts';

/** The least probability for which a second opinion is asked about an ordinary word. */
const FAINT_RIVAL = 0.04;
const CODE_START = /^[ "]*([A-Z]+)$/;

const likeliestAllowed = ({ shares }: Weighing): number =>
  [...shares].reduce((a, b) => (b[1] > a[1] ? b : a))[0];

/**
 * Shown a list without JPY, a model takes a member by itself, and the JPY of its input is only the runner-up. So is
 * the Tokyo of its input where Japan is right. What the model writes when it is shown no list tells the two apart.
 */
export class Rivals {
  readonly #words: InputWords;
  readonly #opinion: SecondOpinion;

  constructor(job: Job, model: ModelReader) {
    this.#words = new InputWords(job);
    this.#opinion = new SecondOpinion(job, model, this.#words);
  }

  /** The runner-up after `cursor`, if it is worth looking into at the price of a pass. */
  notable(weighing: Weighing, cursor: Cursor): number | undefined {
    const sign = this.#hiddenSign(weighing, cursor);
    return sign && this.#opinion.isAvailable
      ? sign.token
      : this.#find(weighing, cursor, STRONG_RIVAL).at(0)?.token;
  }

  /**
   * The first tokens of the runner-up after `output`, if the model means that. `wish` is a blocked token that the model
   * prefers, which leaves the matter open only if it is a mere quote.
   */
  async meant(
    weighing: Weighing,
    cursor: Cursor,
    output: readonly number[],
    wish?: number,
  ): Promise<number[] | undefined> {
    if (wish !== undefined && !this.#words.isOpening(cursor, wish)) return undefined;
    const sign = this.#hiddenSign(weighing, cursor);
    const rivals = sign
      ? [sign]
      : [...this.#find(weighing, cursor, FAINT_RIVAL), ...this.#codes(weighing, cursor)];
    if (rivals.length === 0) return undefined;
    if (this.#opinion.isAvailable) return this.#opinion.choose(rivals, cursor, output);
    const [strong] = wish === undefined ? this.#find(weighing, cursor, STRONG_RIVAL) : [];
    return strong && [strong.token];
  }

  /** The likeliest first. There are none where the value that the mask leaves is in the input too. */
  #find(weighing: Weighing, cursor: Cursor, least: number): Rival[] {
    const found = this.#copying(weighing, cursor, least);
    return found.length === 0 || this.#words.areReachedBy(cursor, likeliestAllowed(weighing)) ? [] : found;
  }

  /** Shown a list of codes, a model hardly thinks of the input's own, so one that the list lacks needs no 4%. */
  #codes(weighing: Weighing, cursor: Cursor): Rival[] {
    const words = this.#words;
    if (words.codes.length === 0 || !CODE_START.test(words.textOf(likeliestAllowed(weighing)))) return [];
    const startsRefusedCode = ({ token }: { token: number }): boolean => {
      const text = words.textOf(token);
      const start = CODE_START.exec(text)?.[1];
      return (
        !!start &&
        words.codes.some((code) => code.startsWith(start) && !cursor.after(text + code.slice(start.length)))
      );
    };
    const allowed = Array.from(weighing.shares, ([token, probability]) => ({ token, probability }));
    const rivals = [...weighing.rivals, ...allowed].filter(startsRefusedCode);
    return this.#find({ ...weighing, rivals }, cursor, 0);
  }

  /** A blocked ` -` beside a lone space, which does not yet show whether the model would drop the sign or take another number. */
  #hiddenSign(weighing: Weighing, cursor: Cursor): Rival | undefined {
    const sign = this.#copying(weighing, cursor, FAINT_RIVAL).find(({ start }) => start === '-');
    return sign && this.#words.textOf(likeliestAllowed(weighing)) === ' ' ? sign : undefined;
  }

  #copying({ rivals }: Weighing, cursor: Cursor, least: number): Rival[] {
    const { part, container } = cursor.place;
    if (part !== 'lead' && part !== 'scalar' && !(part === 'gap' && container?.kind === 'array')) return [];
    return rivals.flatMap(({ token, probability }) => {
      const start = probability >= least && this.#words.copiedStart(cursor, token);
      return start ? [{ token, start }] : [];
    });
  }
}
