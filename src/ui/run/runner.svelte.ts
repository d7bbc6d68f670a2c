import { abortable } from '../../engine/abortable.ts';
import {
  EngineError,
  GrammarError,
  type Engine,
  type EngineOptions,
  type GenerateRequest,
  type GenerateStats,
} from '../../engine/index.ts';
import { messageOf } from '../../errors/engine-error.ts';
import type { LiveCheck } from '../check/live-check.svelte.ts';
import { fieldsOf, type Constraint } from '../constraint.ts';
import type { EngineSlot } from '../model/engine-slot.svelte.ts';
import type { RunState } from './run-state.ts';

export interface Job {
  /** Absent for an unconstrained run. */
  constraint?: Constraint;
  load: Pick<EngineOptions, 'model' | 'hub' | 'device' | 'contextSize'>;
  request: Pick<GenerateRequest, 'prompt' | 'temperature' | 'seed' | 'maxTokens'>;
}

/** Takes one job at a time through its check, the model's load and generation. */
export class Runner {
  state: RunState = $state.raw({ phase: 'idle' });
  text = $state('');
  /** What the text so far settles of a schema's value. */
  partial: unknown = $state.raw();
  stats: GenerateStats | undefined = $state.raw();
  readonly #slot: EngineSlot;
  readonly #check: LiveCheck;
  #controller: AbortController | undefined = $state.raw();

  constructor(slot: EngineSlot, check: LiveCheck) {
    this.#slot = slot;
    this.#check = check;
  }

  get busy(): boolean {
    return this.#controller !== undefined;
  }

  async run(job: Job): Promise<void> {
    if (this.busy) return;
    const { signal } = (this.#controller = new AbortController());
    this.text = '';
    this.partial = undefined;
    this.stats = undefined;
    try {
      if (job.constraint) await this.#requireSound(job.constraint, signal);
      const engine = this.#slot.matching(job.load) ?? (await this.#load(job, signal));
      await this.#generate(engine, job, signal);
    } catch (error) {
      if (signal.aborted) this.state = { phase: this.state.phase === 'generating' ? 'stopped' : 'cancelled' };
      else await this.#fail(error, job);
    } finally {
      this.#controller = undefined;
    }
  }

  stop(): void {
    this.#controller?.abort();
  }

  /** Forgets that a model could not be had, once another is chosen. */
  dismissUnavailable(): void {
    if (this.state.phase === 'unavailable') this.state = { phase: 'idle' };
  }

  async #requireSound(constraint: Constraint, signal: AbortSignal): Promise<void> {
    this.state = { phase: 'checking' };
    const diagnostics = await abortable(this.#check.checkNow(constraint), signal);
    if (diagnostics.some(({ severity }) => severity === 'error')) throw new GrammarError(diagnostics);
  }

  #load({ load }: Job, signal: AbortSignal): Promise<Engine> {
    this.state = { phase: 'loading' };
    return this.#slot.load({
      ...load,
      signal,
      onProgress: (progress) => {
        // A report can still be on its way from the worker when the load ends.
        if (!signal.aborted && this.state.phase === 'loading') this.state = { phase: 'loading', progress };
      },
    });
  }

  async #generate(engine: Engine, { constraint, request }: Job, signal: AbortSignal): Promise<void> {
    this.state = { phase: 'generating' };
    for await (const event of engine.stream({
      ...request,
      ...(constraint && (await fieldsOf(constraint))),
      signal,
    })) {
      this.stats = event.stats;
      if (event.type === 'text') {
        this.text += event.text;
        this.partial = event.partial;
      } else if (event.type === 'done') {
        const { result } = event;
        const { maxTokens = -1 } = request;
        const isTighter = maxTokens >= 0 && result.usage.promptTokens + maxTokens <= engine.model.contextSize;
        this.state = { phase: 'finished', result, constraint, maxTokens: isTighter ? maxTokens : undefined };
      }
    }
  }

  async #fail(error: unknown, { constraint }: Job): Promise<void> {
    const message =
      error instanceof EngineError || error instanceof GrammarError ? error.message : messageOf(error);
    const code = error instanceof EngineError ? error.code : undefined;
    if (error instanceof GrammarError && constraint && !this.text) {
      // Some faults, such as a token that this model lacks, are found only by the engine.
      this.#check.show({ constraint, diagnostics: error.diagnostics });
      this.state = { phase: 'refused', message, constraint };
    } else if (this.state.phase === 'loading' && code !== 'invalid_request') {
      this.state = { phase: 'unavailable', message };
    } else {
      // A lost worker or GPU does not come back, so the next run starts a new one.
      if (code === 'worker_failed' || code === 'inference_failed') await this.#slot.empty();
      this.state = { phase: 'failed', message };
    }
  }
}
