import { verbatimDecoder } from '../../grammar/vocabulary/utf8.ts';
import { overruledError, type Overruled } from '../../request/overruled.ts';
import type { Job } from '../job.ts';
import type { ChosenToken } from '../output/chosen-token.ts';
import type { Weighing } from '../sampling/weigh.ts';
import { inputOf } from '../values/wish.ts';
import type { Chooser } from './chooser.ts';
import type { Review } from './review.ts';

/** Below this the model had a fair second choice. Most changed values lose more. */
const HEAVY = 0.8;
const OVERWHELMING = 0.995;
const SENTENCE_START = /^(?:\p{Lu}\p{Ll}+|[AI])$/u;
const WORD_END = /[\p{L}\p{N}]*$/u;
const IN_WORD = /^[\p{L}\p{N}]/u;
const HAS_WORD = /[\p{L}\p{N}]/u;
const LONGEST_WORD = 64;

type Stretch = Overruled & Required<Pick<Overruled, 'span'>>;

/** Reports where a grammar or a regex heavily overruled the model. It knows no values, so it changes nothing. */
export class StretchReview implements Review {
  readonly #job: Job;
  readonly #chooser: Chooser;
  readonly #decoder = verbatimDecoder();
  readonly #unreleased: ChosenToken[] = [];
  readonly #stretches: Stretch[] = [];
  /** Before each token and after the last: the text's length, and the word that it ends in. */
  readonly #ends = [{ offset: 0, word: '' }];

  constructor(job: Job, chooser: Chooser) {
    this.#job = job;
    this.#chooser = chooser;
  }

  follow(token: ChosenToken, weighing?: Weighing): void {
    const { vocabulary } = this.#job;
    const isText = token.phase !== 'reasoning' && !vocabulary.isEnd(token.id);
    const text = isText ? this.#decoder.decode(vocabulary.bytesOf(token.id), { stream: true }) : '';
    const index = this.#ends.length - 1;
    const { offset, word } = this.#ends[index];
    const [ending] = WORD_END.exec((word + text).slice(-LONGEST_WORD)) as RegExpExecArray;
    this.#ends.push({ offset: offset + text.length, word: token.phase === 'constrained' ? ending : '' });
    this.#unreleased.push(token);
    if (!weighing?.isBlocked || weighing.removed < HEAVY || token.isSteered) return;
    const wanted = this.#textOf(weighing.favourite);
    if (offset === 0 && SENTENCE_START.test(wanted) && this.#isPreamble(wanted, weighing.removed)) return;
    if (!isOnlyForm(wanted, text, this.#ends[index])) this.#note(index, index + 1, wanted, weighing.removed);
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

  finish({ length }: string): { overruled: Overruled[] } {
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

  /** A model that would answer in a sentence, but also had the bare answer in mind, is only made brief. */
  #isPreamble(wanted: string, removed: number): boolean {
    const isName = new RegExp(`[\\p{Ll},:] ${wanted}`, 'u');
    return removed < OVERWHELMING && !isName.test(inputOf(this.#job));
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
