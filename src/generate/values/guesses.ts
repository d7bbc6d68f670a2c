import { locate, type Diagnostic } from '../../grammar/ir/diagnostic.ts';
import { wholeScores } from '../decode/whole-scores.ts';
import type { Job } from '../job.ts';
import type { Weighing } from '../sampling/weigh.ts';
import { subjectOf } from './decide/decide.ts';
import { wayToOmit } from './decide/decide-value.ts';
import type { Decision, Revision } from './decide/decision.ts';
import { firstPast } from './fields.ts';
import type { Ledger } from './ledger.ts';
import { pointerAt } from './place.ts';
import { inputOf } from './wish.ts';

/** A value to which the model gives this probability is what it means, wherever it comes from. */
const SURE = 0.8;
/** A longer text is the model's own writing, such as a summary, and no guess at a detail. */
const MOST_WORDS = 5;
const MOST_BYTES = 48;

/** What the model takes its task to be shows in how it would go on from this. */
const TASK_OPENING = '{"task": "';
const TASKS = ['extract', 'generate'];
/** How many times likelier the first must be. A model that is asked to invent or to recall seldom comes near it. */
const EXTRACTION_ODDS = 10;

const isShort = (text: string): boolean =>
  text.split(' ').length <= MOST_WORDS && new TextEncoder().encode(text).length <= MOST_BYTES;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * A small model fills every key that it is shown. A guess is a short free text, in an extraction, that the model is
 * unsure of and the input does not hold. Where the schema allows, it becomes null or is left out.
 */
export class Guesses {
  /** One for each guess that was left out. */
  readonly warnings: Diagnostic[] = [];
  readonly #job: Job;
  readonly #ledger: Ledger;
  #input: string | undefined;
  #isExtraction: boolean | undefined;
  /** The output before the last value that was looked into, since once is enough. */
  #beforeChecked: string | undefined;

  constructor(job: Job, ledger: Ledger) {
    this.#job = job;
    this.#ledger = ledger;
  }

  /** Whether the value that is being written looks like a guess so far, with the model's next token. It takes no pass. */
  suspects({ favourite, shares }: Weighing): boolean {
    const { end, releasedEnd } = this.#ledger;
    const { part, container, leadFrom, memberFrom, call } = end.place;
    // A raw prompt has no reply's start at which to ask about the task.
    if (this.#isExtraction === false || this.#job.request.completion || call !== undefined) return false;
    const isInValue = (part === 'lead' || part === 'scalar') && container?.kind === 'object';
    if (!isInValue || releasedEnd.text.length > memberFrom) return false;
    if (this.#confidenceFrom(leadFrom) * (shares.get(favourite) ?? 1) >= SURE) return false;

    const next = end.alongToken(favourite);
    const before = end.text.slice(0, leadFrom);
    if (next.place.part !== 'scalar' || next.place.leadFrom !== leadFrom) return false;
    if (before === this.#beforeChecked || this.#isInInput(next.place.raw) || !next.isFree) return false;
    this.#beforeChecked = before;
    return true;
  }

  /** The output without the suspected value, if that is a guess. */
  async decide(decision: Decision): Promise<Revision | undefined> {
    const subject = subjectOf(decision, decision.agreed.place);
    const omit = subject && wayToOmit(decision, subject);
    if (!omit || !(this.#isExtraction ??= await this.#askTask(decision))) return undefined;

    const { lead, draftOffset } = subject;
    const reading = await decision.draft.read(draftOffset, (text, state) =>
      lead.place.notation.readValue(text, text.length > 2 * MOST_BYTES ? 'cut' : state, lead.place),
    );
    if (reading.kind !== 'scalar' || reading.length === undefined) return undefined;
    const isGuess = isShort(reading.text) && !this.#isInInput(reading.text);
    if (!isGuess) return undefined;
    const pointer = pointerAt(lead.place);
    const message = `The model was unsure of ${JSON.stringify(reading.text)} for ${pointer}, and the input does not hold it, so the field has no value.`;
    this.warnings.push(...locate([{ severity: 'warning', code: 'guess_left_out', message }], ''));
    return omit(draftOffset + reading.length);
  }

  #confidenceFrom(offset: number): number {
    const { entries } = this.#ledger;
    return entries.slice(firstPast(entries, offset)).reduce((confidence, { share }) => confidence * share, 1);
  }

  #isInInput(text: string): boolean {
    const input = (this.#input ??= inputOf(this.#job).toLowerCase());
    return wordsOf(text).every((word) => input.includes(word));
  }

  async #askTask({ model }: Decision): Promise<boolean> {
    const encode = this.#job.start.matcher?.setting.encode as (text: string) => number[];
    const reasoning = this.#ledger.entries.flatMap(({ token }) =>
      token.phase === 'reasoning' ? token.id : [],
    );
    const before = [...reasoning, ...encode(TASK_OPENING)];
    const tasks = TASKS.map((task) => encode(TASK_OPENING + task).slice(before.length - reasoning.length));
    if (tasks.some(({ length }) => length === 0 || before.length + length > model.room)) return false;
    const [extracting, inventing] = await wholeScores(model, before, tasks);
    return extracting.logprob - inventing.logprob > Math.log(EXTRACTION_ODDS);
  }
}
