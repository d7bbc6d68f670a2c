import { abortable } from '../../async/abortable.ts';
import type { Engine } from '../../engine/index.ts';
import { EngineError, messageOf } from '../../request/engine-error.ts';
import { GrammarError } from '../../grammar/ir/diagnostic.ts';
import type { LiveCheck } from '../check/live-check.svelte.ts';
import type { Constraint } from '../constraint.ts';
import type { Models } from '../model/models.svelte.ts';
import { withLabels } from './form/with-labels.ts';
import { constraintOf, isHeldThroughout, limitOf, requestFor, type Job } from './job.ts';
import { replayedFit } from './replayed-fit.ts';
import { readByFrame, withEvents } from './reply.ts';
import type { RunEvent } from './run-state.ts';
import { Take } from './take.svelte.ts';

const NO_ROOM_TO_BRANCH = 'That token leaves no room to finish. Raise Max tokens and run again.';

/** Takes one job at a time through its check, the model's load and generation, and keeps what came of them. */
export class Runner {
  /** The latest reply, then the branches from it. */
  branches: Take[] = $state.raw([]);
  shown: Take | undefined = $state.raw();
  /** The same prompt with no constraint. */
  comparison: Take | undefined = $state.raw();
  /** Resolves when the latest work has ended, in whatever way. */
  idle: Promise<void> = Promise.resolve();
  #working: { take: Take; controller: AbortController } | undefined = $state.raw();
  readonly #models: Models;
  readonly #check: LiveCheck;
  readonly #onEvent: (event: RunEvent) => void;

  constructor(models: Models, check: LiveCheck, onEvent: (event: RunEvent) => void) {
    this.#models = models;
    this.#check = check;
    this.#onEvent = onEvent;
  }

  get working(): Take | undefined {
    return this.#working?.take;
  }

  get busy(): boolean {
    return this.#working !== undefined;
  }

  /** Why the shown reply cannot be branched from or compared with just now, if it cannot. */
  get hindrance(): string | undefined {
    if (this.busy) return 'The model is busy.';
    return this.shown?.model === this.#models.selected
      ? undefined
      : 'Another model wrote this. Run again first.';
  }

  async run(job: Job): Promise<void> {
    if (this.busy) return;
    this.clear();
    await this.#add(job);
  }

  /** Writes the shown reply again as far as step `index`, puts `token` there, and goes on. */
  async branch(index: number, token: number): Promise<void> {
    if (!this.shown || this.hindrance) return;
    const { job, reply } = this.shown;
    await this.#add({ ...job, fork: { steps: reply.steps.slice(0, index + 1), token } });
  }

  async compare(): Promise<void> {
    if (!this.shown || this.hindrance) return;
    this.comparison = new Take({ ...this.shown.job, fork: undefined, isComparison: true });
    await (this.idle = this.#work(this.comparison));
  }

  stop(): void {
    this.#working?.controller.abort();
  }

  clear(): void {
    this.stop();
    this.branches = [];
    this.shown = this.comparison = undefined;
  }

  #add(job: Job): Promise<void> {
    this.shown = new Take(job);
    this.branches = [...this.branches, this.shown];
    return (this.idle = this.#work(this.shown));
  }

  async #work(take: Take): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    const constraint = constraintOf(take.job);
    this.#working = { take, controller };
    try {
      if (constraint && !take.job.fork) await this.#requireSound(constraint, signal);
      take.state = { phase: 'loading' };
      const contextSize = take.job.settings.contextSize ?? undefined;
      const engine = await this.#models.engine({ contextSize, signal }).finally(() => {
        take.model = this.#models.selected;
      });
      await this.#generate(take, engine, signal);
    } catch (error) {
      if (signal.aborted) take.state = { phase: take.state.phase === 'generating' ? 'stopped' : 'cancelled' };
      else this.#fail(take, error);
    } finally {
      this.#working = undefined;
      this.#models.lookAgain();
    }
  }

  async #requireSound(constraint: Constraint, signal: AbortSignal): Promise<void> {
    const diagnostics = await abortable(this.#check.checkNow(constraint), signal);
    if (diagnostics.some(({ severity }) => severity === 'error')) throw new GrammarError(diagnostics);
  }

  async #generate(take: Take, engine: Engine, signal: AbortSignal): Promise<void> {
    const { job } = take;
    take.state = { phase: 'generating' };
    const request = job.isComparison
      ? await (await import('./free-request.ts')).freeRequestFor(job, engine, this.shown?.reply.steps ?? [])
      : await requestFor(job);
    await readByFrame(engine.stream({ ...request, signal }), (events) => {
      const before = take.reply;
      const { text, steps } = (take.reply = withEvents(before, events, job.fork));
      if (steps.length === before.steps.length && text === before.text) return;
      const detail = { text: text.slice(before.text.length), steps: steps.slice(before.steps.length) };
      this.#announce(take, { type: 'tokens', detail });
    });
    const { result } = take.reply;
    if (!result) throw new Error('The engine gave no result');
    const fit =
      job.isComparison && !isHeldThroughout(job)
        ? await replayedFit(job, take.reply.steps, engine, signal)
        : undefined;
    take.state = {
      phase: 'finished',
      result,
      maxTokens: limitOf(job, result.usage.promptTokens, engine),
      fit,
    };
    this.#announce(take, { type: 'result', detail: result });
  }

  #fail(take: Take, error: unknown): void {
    const message =
      error instanceof EngineError || error instanceof GrammarError ? withLabels(error) : messageOf(error);
    const code = error instanceof EngineError ? error.code : undefined;
    const constraint = constraintOf(take.job);
    if (error instanceof GrammarError && constraint && take.reply.steps.length === 0) {
      // Some faults, such as a token that this model lacks, are found only by the engine.
      if (take.state.phase === 'generating') this.#check.show({ constraint, diagnostics: error.diagnostics });
      take.state = { phase: 'refused', message };
    } else if (take.state.phase === 'loading' && code !== 'invalid_request') {
      take.state = { phase: 'unavailable', message, code };
    } else {
      const hasNoRoom = take.job.fork && code === 'limit_too_small';
      take.state = { phase: 'failed', message: hasNoRoom ? NO_ROOM_TO_BRANCH : message, code };
    }
    this.#announce(take, { type: 'error', detail: error });
  }

  /** A host must not take a comparison's text for the constrained answer. */
  #announce({ job }: Take, event: RunEvent): void {
    if (!job.isComparison) this.#onEvent(event);
  }
}
