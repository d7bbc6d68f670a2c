import type { ModelReader } from '../decode/model-reader.ts';
import type { Job } from '../job.ts';
import { modelOdds } from '../sampling/odds.ts';
import type { Cursor } from './cursor.ts';
import type { InputWords } from './input-words.ts';

/** Each costs two readings of the prompt, or three. */
const MOST_OPINIONS = 3;
const SPELLINGS = 8;
/** Below this, the model is guessing. */
const FAINTEST_OPINION = 0.04;

/** A token that starts a word of the input. */
export interface Rival {
  token: number;
  /** The value with it, in lower case. */
  start: string;
}

/** Tokens, the likeliest first. `start` is as a rival's, for those that copy from the input. */
type Opinion = { token: number; start: string | undefined; probability: number }[];

/** Asks what the model writes when it is shown no schema. */
export class SecondOpinion {
  readonly #job: Job;
  readonly #model: ModelReader;
  readonly #words: InputWords;
  #prompt: readonly number[] | undefined;
  #count = 0;

  constructor(job: Job, model: ModelReader, words: InputWords) {
    this.#job = job;
    this.#model = model;
    this.#words = words;
  }

  /** Not if no schema was shown, or if too many have been asked for. */
  get isAvailable(): boolean {
    return this.#count < MOST_OPINIONS && this.#barePrompt() !== undefined;
  }

  /** The rival that the model then takes after `output`: a blocked token, perhaps after an allowed one. */
  async choose(
    rivals: readonly Rival[],
    cursor: Cursor,
    output: readonly number[],
  ): Promise<number[] | undefined> {
    this.#count++;
    // A quote says nothing about the word that follows it, but a space rules out a minus.
    const isTelling = (token: number): boolean =>
      rivals[0].start === '-' || !this.#words.isOpening(cursor, token);
    const opinion = (await this.#read(output, cursor)).filter(({ token }) => isTelling(token));
    const token = rivals.find(({ start }) => prefers(opinion, start))?.token;
    if (token === undefined) return undefined;
    const next = cursor.afterToken(token);
    if (!next) return [token];
    // The U of UAH also starts USD.
    const [second] = await this.#read([...output, token], next);
    return second.start && !next.afterToken(second.token) ? [token, second.token] : undefined;
  }

  #barePrompt(): readonly number[] | undefined {
    return (this.#prompt ??= this.#job.barePrompt?.());
  }

  async #read(output: readonly number[], cursor: Cursor): Promise<Opinion> {
    const logits = await this.#model.readUnder(this.#barePrompt() as number[], output);
    return modelOdds(logits)
      .top(SPELLINGS)
      .map(({ token, logprob }) => ({
        token,
        start: this.#words.copiedStart(cursor, token),
        probability: Math.exp(logprob),
      }));
  }
}

/** Whether the spellings of a start are together likelier than any other token. */
function prefers(opinion: Opinion, wanted: string): boolean {
  const spellings = opinion.filter(
    ({ start }) => start && (start.startsWith(wanted) || wanted.startsWith(start)),
  );
  const other = opinion.find((entry) => !spellings.includes(entry));
  const together = spellings.reduce((sum, { probability }) => sum + probability, 0);
  return together > Math.max(other?.probability ?? 0, FAINTEST_OPINION);
}
