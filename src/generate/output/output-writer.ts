import type { Vocabulary } from '../../grammar/index.ts';
import { Answer } from './answer.ts';
import type { ChosenToken, Ending } from './chosen-token.ts';
import type { Job } from '../job.ts';
import type { Completion, Delta, OutputToken } from '../../request/result.ts';
import { Tracer } from './tracer.ts';

/** Turns the chosen tokens of one output into deltas and a result. What it has been given is never taken back. */
export class OutputWriter {
  readonly #vocabulary: Vocabulary;
  readonly #answer: Answer;
  readonly #tracer: Tracer | undefined;
  readonly #probabilities: OutputToken[] | undefined;
  readonly #unread: Delta[] = [];
  #reasoning = '';
  #isSteered = false;

  constructor(job: Job) {
    const { request, vocabulary } = job;
    this.#vocabulary = vocabulary;
    this.#answer = new Answer(job, () => this.#isSteered);
    this.#tracer = request.trace ? new Tracer(vocabulary) : undefined;
    this.#probabilities = request.nProbs === undefined ? undefined : [];
  }

  /** Whether a stop string or too small an indent has ended it. */
  get isCut(): boolean {
    return this.#answer.isCut;
  }

  write(token: ChosenToken): void {
    const { id, phase, reasoning = '', probability } = token;
    this.#isSteered = token.isSteered;
    this.#tracer?.record(token);
    if (probability) this.#add({ type: 'tokens', tokens: [probability] });
    if (phase === 'reasoning') this.#add({ type: 'reasoning', text: reasoning });
    else if (!this.#vocabulary.isEnd(id)) this.#add(...this.#answer.push(this.#vocabulary.bytesOf(id)));
  }

  /** What has become certain since the last call. */
  readDeltas(): Delta[] {
    const steps = this.#tracer?.readNew() ?? [];
    const deltas = this.#unread.splice(0);
    return steps.length > 0 ? [{ type: 'steps', steps }, ...deltas] : deltas;
  }

  /** This may leave more deltas to read. */
  finish(ending: Ending): Omit<Completion, 'usage' | 'overruled' | 'fields'> {
    const answer = this.#answer;
    this.#isSteered = ending.isSteered;
    this.#add({ type: 'reasoning', text: ending.flushReasoning() }, ...answer.flush());

    const isWhole = answer.isCut ? ending.isSentence(answer.written) : ending.isComplete;
    const isFinished = isWhole && (answer.isCut ? answer.stopString !== undefined : ending.isUnhurried);
    this.#add(...answer.finish(!isFinished));

    const parts = {
      ...answer.read(),
      ...(this.#reasoning && { reasoning: this.#reasoning }),
      ...(this.#probabilities && { tokens: this.#probabilities }),
      ...(this.#tracer && { steps: this.#tracer.steps }),
    };
    if (isWhole && ending.isSteered) return { ...parts, finishReason: 'length', steered: true };
    return {
      ...parts,
      finishReason: !isFinished ? 'length' : parts.toolCalls?.length ? 'tool_calls' : 'stop',
    };
  }

  /** Neighbours of one kind are joined, so that a jump forward is one event. */
  #add(...deltas: Delta[]): void {
    for (const delta of deltas) {
      if (delta.type === 'reasoning') this.#reasoning += delta.text;
      if (delta.type === 'tokens') this.#probabilities?.push(...delta.tokens);
      const last = this.#unread.at(-1);
      if ('text' in delta && last?.type === delta.type) last.text += delta.text;
      else if (delta.type === 'tool_call' && last?.type === 'tool_call' && last.index === delta.index)
        last.argumentsDelta += delta.argumentsDelta;
      else if (!('text' in delta) || delta.text !== '') this.#unread.push({ ...delta });
    }
  }
}
