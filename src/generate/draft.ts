import { invalidRequest } from '../errors/check-fields.ts';
import { EngineError } from '../errors/engine-error.ts';
import { Answer } from './answer.ts';
import type { Guides, Job } from './job.ts';
import { allows } from './mask-bits.ts';
import type { Completion, Delta } from './result.ts';
import type { Step } from './step.ts';
import type { Pass } from './tracer.ts';
import { Transcript } from './transcript.ts';

const NEW_LINE = 0x0a;

/** The output of one job as it grows. It decides what is written, and knows nothing of how the model runs. */
export class Draft {
  /** An end token is among them, if the model wrote one. */
  readonly tokens: number[] = [];
  readonly #job: Job;
  readonly #answer: Answer;
  readonly #transcript = new Transcript();
  #guides: Guides | undefined;
  #hasEnded = false;
  #deadlineMs: number | undefined;
  #isLate = false;

  constructor(job: Job) {
    this.#job = job;
    this.#guides = job.guides;
    this.#answer = new Answer(job, () => this.#isSteered);
    for (const token of job.prompt) job.sampler.accept(token);
  }

  get isOver(): boolean {
    return this.#hasEnded || this.#isLate || this.#answer.isCut || this.tokens.length >= this.#job.maxTokens;
  }

  get #isSteered(): boolean {
    return Boolean(this.#guides?.closeInTime?.hasSteered || this.#job.reasoning?.wasHurried);
  }

  /** The tokens that may come next; good until the next call. */
  mask(): Uint32Array {
    const { reasoning, constraint } = this.#job;
    return reasoning?.isOver === false ? reasoning.mask(() => constraint.mask()) : constraint.mask();
  }

  /** Writes the tokens that the request starts the output with, or refuses the first that cannot be. */
  writeReplayed(): void {
    const { replay = [], reasoning, maxTokens } = this.#job;
    replay.forEach((token, index) => {
      const name = `"replay[${index}]" (token ${token})`;
      const noRoom = (): EngineError =>
        new EngineError(
          'limit_too_small',
          `${name} leaves no room to finish within ${maxTokens} tokens. Raise "maxTokens" or "contextSize".`,
        );
      if (index >= maxTokens) throw noRoom();
      if (this.isOver) throw invalidRequest(`${name} comes after the end of the output.`);
      const forced = reasoning?.forcedToken;
      if (forced === undefined ? !allows(this.mask(), token) : token !== forced)
        throw invalidRequest(`${name} is not allowed there.`);
      if (!reasoning?.claims(token) && this.#guides?.closeInTime?.admit(token) === false) throw noRoom();
      this.#write(token, 'replayed');
    });
  }

  /** Writes the model's choice, or what takes its place so that the output can still be finished. */
  writeSampled(logits: Float32Array, mask: Uint32Array): void {
    const { sampler, reasoning, probabilities, constraint, vocabulary, maxPredictMs, tracer } = this.#job;
    this.#deadlineMs ??= performance.now() + maxPredictMs;
    probabilities?.beforeSampling(logits);
    const forced = reasoning?.forcedToken;
    const pass = forced === undefined ? tracer?.observe(logits, mask) : undefined;
    const drawn = forced ?? sampler.sample(logits, mask);
    const closeInTime = reasoning?.claims(drawn) ? undefined : this.#guides?.closeInTime;
    const token = closeInTime ? closeInTime.steer(drawn, sampler, logits, constraint.mask()) : drawn;
    if (token === undefined) {
      this.#hasEnded = true;
      return;
    }
    if (probabilities && !vocabulary.isEnd(token))
      this.#transcript.add({ type: 'tokens', tokens: [probabilities.of(token, forced === undefined)] });
    this.#write(token, forced !== undefined ? 'forced' : token === drawn ? 'chosen' : 'steered', pass);
  }

  /** Writes all that is forced from here. */
  writeForced(): void {
    const { reasoning, probabilities, constraint, ignoreEos } = this.#job;
    // A token that the model was not asked about has no probability to report.
    while (!probabilities && !this.isOver && reasoning?.forcedToken !== undefined)
      this.#write(reasoning.forcedToken, 'forced');
    if (reasoning?.isOver === false) return;
    this.#jumpForward();
    this.#hasEnded ||= ignoreEos && constraint.isExhausted();
  }

  /** What has become certain since the last call. */
  readDeltas(): Delta[] {
    const steps = this.#job.tracer?.readNew() ?? [];
    const deltas = this.#transcript.readDeltas();
    return steps.length > 0 ? [{ type: 'steps', steps }, ...deltas] : deltas;
  }

  /** Once it is over. This may leave more deltas to read. */
  finish(): Omit<Completion, 'usage'> {
    const { constraint, reasoning, probabilities, tracer } = this.#job;
    const answer = this.#answer;
    this.#transcript.add({ type: 'reasoning', text: reasoning?.flush() ?? '' }, ...answer.flush());

    const isWhole = answer.isCut ? constraint.isSentence(answer.written) : constraint.isComplete();
    // An output that the grammar would have ended here anyway has lost nothing to the limit.
    const isUnhurried = answer.isCut
      ? answer.stopString !== undefined
      : this.#hasEnded || (reasoning?.isOver !== false && constraint.isExhausted());
    const isSteered = isWhole && this.#isSteered;
    const isFinished = isWhole && isUnhurried;
    this.#transcript.add(...answer.finish(!isFinished));

    const { reasoning: thoughts, tokens } = this.#transcript;
    const parts = {
      ...answer.read(),
      ...(thoughts && { reasoning: thoughts }),
      ...(probabilities && { tokens }),
      ...(tracer && { steps: tracer.steps }),
    };
    if (isSteered) return { ...parts, finishReason: 'length', steered: true };
    return {
      ...parts,
      finishReason: !isFinished ? 'length' : parts.toolCalls?.length ? 'tool_calls' : 'stop',
    };
  }

  #jumpForward(): void {
    const { jumpForward, closeInTime } = this.#guides ?? {};
    while (jumpForward && !this.isOver) {
      const forced = jumpForward.forcedTokens(this.tokens);
      if (forced.length === 0) {
        this.#hasEnded = jumpForward.isAtEnd;
        return;
      }
      for (const token of forced) {
        // Where the tokenizer's spelling is too long for the limit, a shorter one is steered to.
        if (this.isOver || closeInTime?.admit(token) === false) return;
        this.#write(token, 'forced');
      }
    }
  }

  #write(token: number, origin: Step['origin'], pass?: Pass): void {
    const { vocabulary, constraint, sampler, reasoning, guidesOnceFired, maxTokens, tracer } = this.#job;
    tracer?.record(token, origin, reasoning?.claims(token) ?? false, pass);
    this.tokens.push(token);
    this.#hasEnded = vocabulary.isEnd(token);
    if (this.#hasEnded) return;
    const bytes = vocabulary.bytesOf(token);
    sampler.accept(token);
    this.#isLate = bytes.includes(NEW_LINE) && performance.now() > (this.#deadlineMs ?? Infinity);
    if (reasoning?.claims(token)) {
      this.#transcript.add({ type: 'reasoning', text: reasoning.push(bytes) });
      return;
    }
    if (!constraint.accept(token))
      throw new Error(`The matcher refused token ${token}, which it had allowed.`);
    this.#guides ??= guidesOnceFired?.(maxTokens - this.tokens.length);
    this.#transcript.add(...this.#answer.push(bytes));
  }
}
