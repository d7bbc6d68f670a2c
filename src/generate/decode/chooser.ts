import { field, invalidRequest, WordedError, words } from '../../request/wording.ts';
import type { Position } from '../../grammar/matcher/position.ts';
import { modelOdds } from '../sampling/odds.ts';
import { weigh, type Weighing } from '../sampling/weigh.ts';
import type { ChosenToken, Ending } from '../output/chosen-token.ts';
import { CloseInTime } from './close-in-time.ts';
import type { ChoosingState, Job } from '../job.ts';
import { forcedTokens, isEndForced } from './jump-forward.ts';
import { allows } from '../sampling/mask-bits.ts';
import { oddsAfterSampling, probabilityOf } from './probabilities.ts';

const NEW_LINE = 0x0a;

/**
 * Chooses the tokens of one output. It neither runs the model nor writes text, so within the answer it can be cut
 * back, and nothing has to be unsaid.
 */
export class Chooser implements Ending {
  readonly #job: Job;
  readonly #state: ChoosingState;
  #tokens: number[] = [];
  #phases: ChosenToken['phase'][] = [];
  /** The index of the first token that the model's draw had to give way at. */
  #steeredAt = Infinity;
  #hasEnded = false;
  #deadlineMs: number | undefined;
  #isLate = false;

  constructor(job: Job, state: ChoosingState = job.start) {
    this.#job = job;
    this.#state = { ...state };
  }

  /** An end token is among them, if the model wrote one. */
  get tokens(): readonly number[] {
    return this.#tokens;
  }

  get isOver(): boolean {
    return this.#hasEnded || this.#isLate || this.#tokens.length >= this.#job.maxTokens;
  }

  get isComplete(): boolean {
    return this.#state.matcher?.isComplete ?? true;
  }

  get isUnhurried(): boolean {
    return this.#hasEnded || (!this.#isReasoning && this.#state.matcher?.isExhausted === true);
  }

  get isSteered(): boolean {
    return this.#steeredAt < Infinity || this.#state.reasoning?.wasHurried === true;
  }

  /** In the grammar, if the next token is the grammar's to allow. */
  get position(): Position | undefined {
    const { matcher } = this.#state;
    return !this.#isReasoning && matcher?.isInForce ? matcher.position : undefined;
  }

  get #isReasoning(): boolean {
    return this.#state.reasoning?.isOver === false;
  }

  isSentence(text: string): boolean {
    return this.#state.matcher?.isSentence(text) ?? true;
  }

  flushReasoning(): string {
    return this.#state.reasoning?.flush() ?? '';
  }

  /** The tokens that may come next; good until the next call. */
  mask(): Uint32Array {
    const { reasoning, matcher } = this.#state;
    const answerMask = (): Uint32Array => matcher?.mask() ?? this.#job.freeMask;
    return reasoning?.isOver === false ? reasoning.mask(answerMask) : answerMask();
  }

  /** What the grammar's mask does to the logits that follow the first `length` tokens. */
  weighAt(length: number, logits: Float32Array): Weighing {
    const { sampler, matcher } = this.#state;
    let mask = this.mask();
    if (matcher && length < this.#tokens.length) {
      let { position } = matcher;
      for (let count = length; count < this.#tokens.length; count++) position = position.previous as Position;
      position.allowed.paint((mask = new Uint32Array(mask.length)));
    }
    return weigh(sampler.biased(logits), mask, this.#job.writable);
  }

  /** Takes the next of the tokens that the request starts the output with, or refuses it. */
  replay(token: number, isOutputCut: boolean): ChosenToken {
    const { maxTokens } = this.#job;
    const { reasoning, closeInTime } = this.#state;
    const path = ['replay', this.#tokens.length];
    const name = words`${{ path }} (token ${token})`;
    const noRoom = (): Error =>
      new WordedError(
        'limit_too_small',
        words`${name} leaves no room to finish within ${maxTokens} tokens. Raise ${field('maxTokens')} or ${field('contextSize')}.`,
        path,
      );
    if (this.#tokens.length >= maxTokens) throw noRoom();
    if (this.isOver || isOutputCut) throw invalidRequest(words`${name} comes after the end of the output.`);
    const forced = reasoning?.forcedToken;
    if (forced === undefined ? !allows(this.mask(), token) : token !== forced)
      throw invalidRequest(words`${name} is not allowed there.`);
    if (!reasoning?.claims(token) && closeInTime?.admit(token) === false) throw noRoom();
    return this.#take(token, 'replayed');
  }

  /** The model's choice, or what takes its place so that the output can be finished. Undefined if it ends here. */
  sample(logits: Float32Array): ChosenToken | undefined {
    const { request, vocabulary } = this.#job;
    const mask = this.mask();
    const { sampler, reasoning, closeInTime } = this.#state;
    const { trace, nProbs, postSamplingProbs } = request;
    this.#deadlineMs ??= performance.now() + request.maxPredictMs;
    const odds = trace || (nProbs !== undefined && !postSamplingProbs) ? modelOdds(logits) : undefined;
    const forced = reasoning?.forcedToken;
    const offer = trace && odds && forced === undefined ? { odds, mask: mask.slice() } : undefined;

    const drawn = forced ?? sampler.sample(logits, mask);
    const token =
      closeInTime && !reasoning?.claims(drawn) ? closeInTime.steer(drawn, sampler, logits) : drawn;
    if (token !== drawn) this.#steeredAt = Math.min(this.#steeredAt, this.#tokens.length);
    if (token === undefined) {
      this.#hasEnded = true;
      return undefined;
    }

    let probability: ChosenToken['probability'];
    if (nProbs !== undefined && !vocabulary.isEnd(token)) {
      const reported =
        odds && !postSamplingProbs ? odds : oddsAfterSampling(token, forced === undefined && sampler);
      probability = probabilityOf(token, reported, nProbs, vocabulary);
    }
    const origin = forced !== undefined ? 'forced' : token === drawn ? 'chosen' : 'steered';
    return { ...this.#take(token, origin), offer, probability };
  }

  /**
   * Takes an allowed token of a value that was decided as a whole. `logits` are the model's before it, if known.
   * Undefined if it leaves no room to finish, after which the output counts as steered.
   */
  takeRevised(token: number, logits: Float32Array | undefined): ChosenToken | undefined {
    const { request, vocabulary } = this.#job;
    if (this.isOver || this.#state.closeInTime?.admit(token) === false) {
      if (this.#state.closeInTime) this.#steeredAt = Math.min(this.#steeredAt, this.#tokens.length);
      return undefined;
    }
    const { trace, nProbs, postSamplingProbs } = request;
    const odds = logits && (trace || nProbs !== undefined) ? modelOdds(logits) : undefined;
    const offer = trace && odds ? { odds, mask: this.mask().slice() } : undefined;
    const reported = postSamplingProbs ? oddsAfterSampling(token, false) : odds;
    const probability =
      nProbs !== undefined && reported && !vocabulary.isEnd(token)
        ? probabilityOf(token, reported, nProbs, vocabulary)
        : undefined;
    return { ...this.#take(token, 'revised'), offer, probability };
  }

  /** Takes the tokens that leave the model no choice, one by one, for as long as it is asked. */
  *forced(): Generator<ChosenToken, void> {
    const { nProbs, jumpForward, ignoreEos } = this.#job.request;
    const { reasoning, matcher, closeInTime } = this.#state;
    // A token that the model was not asked about has no probability to report.
    const maySkipModel = nProbs === undefined;
    while (maySkipModel && !this.isOver && reasoning?.forcedToken !== undefined)
      yield { ...this.#take(reasoning.forcedToken, 'forced'), isUnasked: true };
    if (this.#isReasoning || !matcher?.isInForce) return;

    for (let queued: number[] = []; maySkipModel && jumpForward && !this.isOver;) {
      if (queued.length === 0) queued = forcedTokens(matcher, this.#tokens);
      const token = queued.shift();
      if (token === undefined) this.#hasEnded = isEndForced(matcher);
      // Where the tokenizer's spelling is too long for the limit, a shorter one is steered to.
      if (token === undefined || closeInTime?.admit(token) === false) break;
      yield { ...this.#take(token, 'forced'), isUnasked: true };
    }
    this.#hasEnded ||= ignoreEos && matcher.isExhausted;
  }

  /** Keeps the first `length` tokens. Reasoning is never taken back. */
  cutBack(length: number): void {
    this.#refuseReasoning(length);
    const state = this.#state;
    const count = this.#tokens.splice(length).filter((token) => !this.#job.vocabulary.isEnd(token)).length;
    this.#phases.length = length;
    state.sampler.rollback(count);
    state.matcher?.rollback(count);
    if (state.matcher?.isInForce) state.closeInTime?.rollback(count);
    else state.closeInTime = undefined;
    if (this.#steeredAt >= length) this.#steeredAt = Infinity;
    this.#hasEnded = this.#isLate = false;
  }

  #refuseReasoning(length: number): void {
    if (this.#isReasoning || this.#phases[length] === 'reasoning' || length > this.#tokens.length)
      throw new RangeError(`Token ${length} is no place in the answer.`);
  }

  #take(id: number, origin: ChosenToken['origin']): ChosenToken {
    const { vocabulary, request, maxTokens } = this.#job;
    const { sampler, reasoning, matcher } = this.#state;
    const phase = reasoning?.claims(id) ? 'reasoning' : matcher?.isInForce ? 'constrained' : 'free';
    const chosen: ChosenToken = { id, origin, phase, isSteered: this.isSteered };
    if (phase === 'constrained' && this.#phases.at(-1) !== phase) chosen.triggerText = matcher?.triggerText();
    this.#tokens.push(id);
    this.#phases.push(phase);
    this.#hasEnded = vocabulary.isEnd(id);
    if (this.#hasEnded) return chosen;

    const bytes = vocabulary.bytesOf(id);
    sampler.accept(id);
    this.#isLate = bytes.includes(NEW_LINE) && performance.now() > (this.#deadlineMs ?? Infinity);
    if (phase === 'reasoning') return { ...chosen, reasoning: reasoning?.push(bytes) };
    matcher?.accept(id);
    if (phase === 'free' && matcher?.isInForce && request.closeInTime)
      this.#state.closeInTime = CloseInTime.within(maxTokens - this.#tokens.length, matcher);
    return chosen;
  }
}
