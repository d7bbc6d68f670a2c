import { verbatimDecoder } from '../../grammar/vocabulary/utf8.ts';
import { overruledError, type Overruled } from '../../request/overruled.ts';
import type { Job } from '../job.ts';
import type { ChosenToken } from '../output/chosen-token.ts';
import type { Weighing } from '../sampling/weigh.ts';
import { Draft } from '../values/draft.ts';
import { isSaidIn, openingOf } from '../values/sentences.ts';
import type { Chooser } from './chooser.ts';
import type { ModelReader } from './model-reader.ts';
import type { Review } from './review.ts';

/** Below this the model had a fair second choice. Most changed values lose more. */
const HEAVY = 0.8;
const WORD_END = /[\p{L}\p{N}]*$/u;
const IN_WORD = /^[\p{L}\p{N}]/u;
const HAS_WORD = /[\p{L}\p{N}]/u;
const LONGEST_WORD = 64;

type Stretch = Overruled & Required<Pick<Overruled, 'span'>>;

/** Reports where a grammar or a regex heavily overruled the model. It knows no values, so it changes nothing. */
export class StretchReview implements Review {
  readonly #job: Job;
  readonly #chooser: Chooser;
  readonly #model: ModelReader;
  readonly #decoder = verbatimDecoder();
  readonly #unreleased: ChosenToken[] = [];
  readonly #stretches: Stretch[] = [];
  /** Before each token and after the last: the text's length, and the word that it ends in. */
  readonly #ends = [{ offset: 0, word: '' }];
  #hasDrawn = false;
  /** The model's first token, if that was overruled: its index, and the token that it wanted. */
  #opening: { index: number; token: number } | undefined;

  constructor(job: Job, chooser: Chooser, model: ModelReader) {
    this.#job = job;
    this.#chooser = chooser;
    this.#model = model;
  }

  follow(token: ChosenToken): void {
    this.#take(token);
  }

  async followDraw(token: ChosenToken, weighing: Weighing | undefined): Promise<void> {
    const index = this.#ends.length - 1;
    const text = this.#take(token);
    if (!weighing) return;
    const isOpening = !this.#hasDrawn && this.#ends[index].word === '';
    this.#hasDrawn = true;
    const { favourite, isBlocked, removed } = weighing;
    const wanted = this.#textOf(favourite);
    if (!isBlocked || removed < HEAVY || token.isSteered || isOnlyForm(wanted, text, this.#ends[index]))
      return;
    if (isOpening && HAS_WORD.test(wanted)) this.#opening = { index, token: favourite };
    this.#note(index, index + 1, wanted, removed);
  }

  firstDoubt(length: number, followsDraw: boolean): number | undefined {
    return followsDraw && this.#ends[length].word !== '' ? length : undefined;
  }

  /** The grammar may have finished or cut short a word that the model had begun. */
  hear(first: number, [logits]: readonly Float32Array[]): void {
    const { favourite, isBlocked, removed } = this.#chooser.weighAt(first, logits);
    const wanted = this.#textOf(favourite);
    if (isBlocked && removed >= HEAVY && IN_WORD.test(wanted))
      this.#note(first, Math.min(first + 1, this.#ends.length - 1), wanted, removed);
  }

  async revise(): Promise<boolean> {
    return false;
  }

  release(): ChosenToken[] {
    return this.#unreleased.splice(0);
  }

  async finish(text: string): Promise<{ overruled: Overruled[] }> {
    const { length } = text;
    await this.#hearOpening(text);
    const overruled = this.#stretches
      .filter(({ span }) => span[0] <= length)
      .map((stretch): Overruled => ({
        ...stretch,
        span: [stretch.span[0], Math.min(stretch.span[1], length)],
      }));
    if (overruled.length > 0 && this.#job.request.whenOverruled === 'fail')
      throw overruledError(overruled[0]);
    return { overruled };
  }

  /** Gives its text. */
  #take(token: ChosenToken): string {
    const { vocabulary } = this.#job;
    const isText = token.phase !== 'reasoning' && !vocabulary.isEnd(token.id);
    const text = isText ? this.#decoder.decode(vocabulary.bytesOf(token.id), { stream: true }) : '';
    const { offset, word } = this.#ends[this.#ends.length - 1];
    const [ending] = WORD_END.exec((word + text).slice(-LONGEST_WORD)) as RegExpExecArray;
    this.#ends.push({ offset: offset + text.length, word: token.phase === 'constrained' ? ending : '' });
    this.#unreleased.push(token);
    return text;
  }

  /** Lets the model write its own opening. If that goes on to say what the grammar wrote, it was only made brief. */
  async #hearOpening(text: string): Promise<void> {
    if (!this.#opening) return;
    const { index, token } = this.#opening;
    const written = text.slice(this.#ends[index].offset);
    const draft = new Draft(this.#job, this.#model, this.#chooser.tokens.slice(0, index), [token]);
    const isSaid = await draft.read(0, (own, state) => isSaidIn(own, written, state));
    if (isSaid) this.#stretches.shift();
    else this.#stretches[0].wanted = openingOf(draft.text);
  }

  /** A stretch takes in the start of its word. Within it, only the first wish is the model's own. */
  #note(first: number, end: number, wanted: string, probability: number): void {
    const { offset, word } = this.#ends[first];
    const start = IN_WORD.test(wanted) || wanted === '' ? word : '';
    const span: Stretch['span'] = [offset - start.length, this.#ends[end].offset];
    const last = this.#stretches.at(-1);
    if (last && span[0] <= last.span[1]) last.span[1] = span[1];
    else this.#stretches.push({ pointer: '', span, wanted: start + wanted, probability });
  }

  #textOf(token: number): string {
    const { vocabulary } = this.#job;
    return vocabulary.isEnd(token) ? '' : verbatimDecoder().decode(vocabulary.bytesOf(token));
  }
}

/** White space, case, one mark for another and a bracket in place of a preamble say nothing else than the model meant. */
function isOnlyForm(
  wanted: string,
  written: string,
  { offset, word }: { offset: number; word: string },
): boolean {
  const [wish, text] = [wanted, written].map((piece) => piece.trim().toLowerCase());
  if (wanted !== '' && (wish === '' || wish === text)) return true;
  const mayBeDecimal = /\d$/.test(word) && wanted.startsWith('.');
  return !HAS_WORD.test(written) && (offset === 0 || !(HAS_WORD.test(wanted) || mayBeDecimal));
}
