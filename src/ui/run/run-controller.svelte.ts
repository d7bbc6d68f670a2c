import { abortable } from '../../async/abortable.ts';
import type { Engine } from '../../engine/index.ts';
import { EngineError } from '../../request/engine-error.ts';
import { GrammarError } from '../../grammar/ir/diagnostic.ts';
import type { LiveCheck } from '../check/live-check.svelte.ts';
import type { Constraint } from '../constraint.ts';
import type { Models } from '../model/models.svelte.ts';
import { wordsFor } from './form/with-labels.ts';
import { constraintOf, isHeldThroughout, limitOf, requestFor, type RunSpec } from './run-spec.ts';
import { replayedFit } from './replayed-fit.ts';
import { readByFrame, withEvents } from './reply.ts';
import type { RunEvent, RunState } from './run-state.ts';
import { Attempt } from './attempt.svelte.ts';

const NO_ROOM_TO_BRANCH = 'That token leaves no room to finish. Raise Max tokens and run again.';

const UNANSWERED: RunState['phase'][] = ['refused', 'unavailable', 'cancelled'];

interface Surroundings {
  /** Whether other work on the page is using the model. */
  isModelTaken: () => boolean;
  onEvent?: (event: RunEvent) => void;
}

/** A download that a run waits for can also be cancelled under Manage. */
export function isAbort(error: unknown): boolean {
  return error instanceof DOMException && error.name === 'AbortError';
}

/** @throws {GrammarError} if the constraint has an error. */
export async function requireSound(
  check: LiveCheck,
  constraint: Constraint,
  signal: AbortSignal,
): Promise<void> {
  const diagnostics = await abortable(check.checkNow(constraint), signal);
  if (diagnostics.some(({ severity }) => severity === 'error')) throw new GrammarError(diagnostics);
}

/** Takes one job at a time through its check, the model's load and generation, and keeps what came of them. */
export class RunController {
  /** The latest reply, then the branches from it. */
  branches: Attempt[] = $state.raw([]);
  shown: Attempt | undefined = $state.raw();
  /** The same prompt with no constraint. */
  comparison: Attempt | undefined = $state.raw();
  /** The last conversation that Run or Reset took off the screen. */
  setAside: Attempt | undefined = $state.raw();
  /** Resolves when the latest work has ended, in whatever way. */
  idle: Promise<void> = Promise.resolve();
  #working: { attempt: Attempt; controller: AbortController } | undefined = $state.raw();
  readonly #models: Models;
  readonly #check: LiveCheck;
  readonly #surroundings: Surroundings;

  constructor(models: Models, check: LiveCheck, surroundings: Surroundings) {
    this.#models = models;
    this.#check = check;
    this.#surroundings = surroundings;
  }

  get working(): Attempt | undefined {
    return this.#working?.attempt;
  }

  get busy(): boolean {
    return this.#working !== undefined;
  }

  get isModelTaken(): boolean {
    return this.busy || this.#surroundings.isModelTaken();
  }

  /** Why the shown reply cannot be branched from or compared with just now, if it cannot. */
  get hindrance(): string | undefined {
    if (this.isModelTaken) return 'The model is busy.';
    if (!this.shown?.model || UNANSWERED.includes(this.shown.state.phase))
      return 'There is no answer yet. Run first.';
    return this.shown.model === this.#models.selected
      ? undefined
      : 'Another model wrote this. Run again first.';
  }

  async run(job: RunSpec): Promise<void> {
    if (this.isModelTaken) return;
    const { shown } = this;
    if (job.history.length === 0) {
      this.reset();
      return this.#add(job);
    }
    this.show(undefined);
    await this.#add(job, job.history.length > (shown?.job.history.length ?? 0) ? shown : shown?.previous);
  }

  /** Writes the shown reply again as far as step `index`, puts `token` there, and goes on. */
  async branch(index: number, token: number): Promise<void> {
    if (!this.shown || this.hindrance) return;
    const { job, reply, previous } = this.shown;
    await this.#add(
      { ...job, fork: { steps: reply.steps.slice(0, index + 1), token, result: reply.result } },
      previous,
    );
  }

  async compare(): Promise<void> {
    if (!this.shown || this.hindrance) return;
    this.comparison = new Attempt({ ...this.shown.job, fork: undefined, isComparison: true });
    await (this.idle = this.#work(this.comparison));
  }

  stop(): void {
    this.#working?.controller.abort();
  }

  /** Ends the conversation, which can still be brought back. */
  reset(): void {
    this.setAside = [this.shown, ...this.branches].find((attempt) => attempt?.holdsWork) ?? this.setAside;
    this.show(undefined);
  }

  bringBack(): void {
    const wanted = this.setAside;
    this.setAside = undefined;
    this.reset();
    this.show(wanted);
  }

  /** Returns to the reply before, where what was sent can be edited and sent again. */
  takeBack(): void {
    if (this.shown?.hasDraft) this.setAside = this.shown;
    this.show(this.shown?.previous);
  }

  /** Shows a reply that was written elsewhere, in place of all that is held. */
  show(attempt: Attempt | undefined): void {
    this.stop();
    this.branches = attempt ? [attempt] : [];
    this.shown = attempt;
    this.comparison = undefined;
  }

  #add(job: RunSpec, previous?: Attempt): Promise<void> {
    this.shown = new Attempt(job, previous);
    this.branches = [...this.branches, this.shown];
    return (this.idle = this.#work(this.shown));
  }

  async #work(attempt: Attempt): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    const constraint = constraintOf(attempt.job);
    this.#working = { attempt, controller };
    try {
      if (constraint && !attempt.job.fork) await requireSound(this.#check, constraint, signal);
      attempt.state = { phase: 'loading' };
      const contextSize = attempt.job.settings.contextSize ?? undefined;
      const engine = await this.#models.engine({ contextSize, signal }).finally(() => {
        attempt.model = this.#models.selected;
      });
      await this.#generate(attempt, engine, signal);
    } catch (error) {
      if (signal.aborted || isAbort(error))
        attempt.state = { phase: attempt.state.phase === 'generating' ? 'stopped' : 'cancelled' };
      else this.#fail(attempt, error);
    } finally {
      this.#working = undefined;
      this.#models.lookAgain();
    }
  }

  async #generate(attempt: Attempt, engine: Engine, signal: AbortSignal): Promise<void> {
    const { job } = attempt;
    attempt.state = { phase: 'generating' };
    const request = job.isComparison
      ? await (await import('./free-request.ts')).freeRequestFor(job, engine, this.shown?.reply.steps ?? [])
      : await requestFor(job);
    await readByFrame(engine.stream({ ...request, signal }), (events) => {
      const before = attempt.reply;
      const { text, steps } = (attempt.reply = withEvents(before, events, job.fork));
      if (steps.length === before.steps.length && text === before.text) return;
      const detail = { text: text.slice(before.text.length), steps: steps.slice(before.steps.length) };
      this.#announce(attempt, { type: 'tokens', detail });
    });
    const { result } = attempt.reply;
    if (!result) throw new Error('The engine gave no result');
    const fit =
      job.isComparison && !isHeldThroughout(job)
        ? await replayedFit(job, attempt.reply.steps, engine, signal)
        : undefined;
    attempt.state = {
      phase: 'finished',
      result,
      maxTokens: limitOf(job, result.usage.promptTokens, engine),
      fit,
    };
    this.#announce(attempt, { type: 'result', detail: result });
  }

  #fail(attempt: Attempt, error: unknown): void {
    const message = wordsFor(error);
    const { code, path }: Partial<EngineError> = error instanceof EngineError ? error : {};
    const constraint = constraintOf(attempt.job);
    if (error instanceof GrammarError && constraint && attempt.reply.steps.length === 0) {
      // Some faults, such as a token that this model lacks, are found only by the engine.
      if (attempt.state.phase === 'generating')
        this.#check.show({ constraint, diagnostics: error.diagnostics });
      attempt.state = { phase: 'refused', message };
    } else if (attempt.state.phase === 'loading' && code !== 'invalid_request') {
      attempt.state = { phase: 'unavailable', message, code, path };
    } else {
      const hasNoRoom = attempt.job.fork && code === 'limit_too_small';
      attempt.state = { phase: 'failed', message: hasNoRoom ? NO_ROOM_TO_BRANCH : message, code, path };
    }
    this.#announce(attempt, { type: 'error', detail: error });
  }

  /** A host must not take a comparison's text for the constrained answer. */
  #announce({ job }: Attempt, event: RunEvent): void {
    if (!job.isComparison) this.#surroundings.onEvent?.(event);
  }
}
