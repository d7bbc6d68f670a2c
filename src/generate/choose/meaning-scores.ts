import type { Sequence } from '../../model/sequence.ts';
import type { ParsedRequest } from '../../request/parse/parse-request.ts';
import { ModelReader, sharedLength } from '../decode/model-reader.ts';
import { wholeScores, type WholeScore } from '../decode/whole-scores.ts';
import type { ChatFormat } from '../prompt/chat-format.ts';
import { promptOf } from '../prompt/prompt.ts';

/** Stands for the user's message, to find what the model says whatever it is asked (Zhao et al., arXiv 2102.09690). */
const NO_CONTENT = 'N/A';
/** The share of that leaning which is taken off. All of it did worse, since such a message has leanings of its own. */
const WEIGHT_OF_LEANING = 0.6;
/** Makes the probabilities about as sure as the answers are right. */
const SHARPNESS = 2;
const MOST_KEPT = 64;

/** For each model, by the tokens that were read. The one used longest ago comes first. */
const keptLeanings = new WeakMap<Sequence, Map<string, number[]>>();

/** Scores what codes stand for, as replies that the model was shown no list of. */
export class MeaningScorer {
  readonly #format: ChatFormat;
  readonly #meanings: readonly string[];
  #leanings: number[] | undefined;

  constructor(format: ChatFormat, meanings: readonly string[]) {
    this.#format = format;
    this.#meanings = meanings;
  }

  /**
   * Finds how far the model leans to each meaning after `lead`, when the request's last message says nothing.
   * That is read once for a run of requests, and replaces what the sequence holds.
   */
  async prepare(
    request: ParsedRequest,
    lead: string,
    sequence: Sequence,
    signal: AbortSignal,
  ): Promise<void> {
    const system = request.messages.slice(0, -1).filter(({ role }) => role === 'system');
    const messages = [...system, { role: 'user' as const, content: NO_CONTENT }];
    const { tokens } = promptOf(
      { ...request, messages, thinking: false },
      this.#format,
      sequence.contextSize,
    );
    const kept = keptLeanings.get(sequence) ?? new Map<string, number[]>();
    keptLeanings.set(sequence, kept);
    const key = JSON.stringify([tokens, lead, this.#meanings]);
    this.#leanings = kept.get(key);
    if (!this.#leanings) {
      sequence.keepPrefixOf(request.cachePrompt ? tokens : []);
      const scores = await this.#read(new ModelReader(sequence, tokens, signal), [], lead);
      this.#leanings = scores?.map(({ score }) => (Number.isFinite(score) ? score : 0));
    }
    kept.delete(key);
    if (this.#leanings) kept.set(key, this.#leanings);
    if (kept.size > MOST_KEPT) kept.delete([...kept.keys()][0]);
  }

  /** After an output of the tokens `before` and the text `lead`. Undefined if the context has no room. */
  async scores(
    model: ModelReader,
    before: readonly number[],
    lead: string,
  ): Promise<WholeScore[] | undefined> {
    return (await this.#read(model, before, lead))?.map(({ logprob, score }, at) => ({
      logprob,
      score: SHARPNESS * (score - WEIGHT_OF_LEANING * (this.#leanings?.[at] ?? 0)),
    }));
  }

  /** Only a meaning that starts another is closed. The closing quote would count against one that the model could go on from. */
  repliesAfter(lead: string): number[][] {
    return this.#meanings.map((text) => {
      const startsAnother = this.#meanings.some((other) => other !== text && other.startsWith(text));
      const reply = `${lead}{"category": ${JSON.stringify(text)}}`;
      return this.#format.encodeText(startsAnother ? reply : reply.slice(0, -2));
    });
  }

  /** The score is the mean over a meaning's tokens, less those that all share, since a sum favours short texts. */
  async #read(
    model: ModelReader,
    before: readonly number[],
    lead: string,
  ): Promise<WholeScore[] | undefined> {
    const replies = this.repliesAfter(lead);
    if (replies.some(({ length }) => before.length + length > model.room)) return undefined;
    const shared = Math.min(
      ...replies.map((reply) => Math.min(sharedLength(reply, replies[0]), reply.length - 1)),
    );
    const rests = replies.map((reply) => reply.slice(shared));
    const scores = await wholeScores(model, [...before, ...replies[0].slice(0, shared)], rests);
    return scores.map(({ logprob }, at) => ({ logprob, score: logprob / rests[at].length }));
  }
}
