import { untrack } from 'svelte';
import { checkOnEngine } from '../../engine/batch/run-batch.ts';
import type { Engine } from '../../engine/index.ts';
import type { BatchPlan } from '../../engine/batch/plan.ts';
import type { Labels } from '../check/labels.ts';
import type { LiveCheck } from '../check/live-check.svelte.ts';
import type { Models } from '../model/models.svelte.ts';
import { wordsFor } from '../run/form/with-labels.ts';
import { isAbort, requireSound, RunController } from '../run/run-controller.svelte.ts';
import { limitOf } from '../run/run-spec.ts';
import { LatestAnswer } from '../test-pane/latest-answer.svelte.ts';
import { countOf } from '../count-of.ts';
import type { BatchJob } from './batch-store.ts';
import type { Batch } from './batch.svelte.ts';
import { batchJobOf, changeSince, planOf, type Asking } from './job.ts';
import { Shelf } from './shelf.svelte.ts';
import { tracedRows } from './traced-rows.ts';

export type BatchState =
  | { phase: 'idle' | 'loading' }
  | { phase: 'running'; index: number; secondsLeft?: number }
  | { phase: 'failed'; message: string; batch: Batch };

/** Runs the open batch. */
export class BatchRunner {
  readonly shelf = new Shelf();
  /** Shows the row that is open, and branches from it. */
  readonly rowRunner: RunController;
  state: BatchState = $state.raw({ phase: 'idle' });
  readonly #labels = new LatestAnswer<Labels | undefined>(0);
  readonly #job = $derived(this.shelf.open?.record.job);
  /** Whether Run chooses among the labels. Opening a batch sets it as that batch has it. */
  chooses = $derived(this.#job?.choices !== undefined);
  #idle: Promise<void> = Promise.resolve();
  #controller: AbortController | undefined = $state.raw();
  readonly #models: Models;
  readonly #check: LiveCheck;

  constructor(models: Models, check: LiveCheck, isModelTaken: () => boolean) {
    this.#models = models;
    this.#check = check;
    this.rowRunner = new RunController(models, check, { isModelTaken });
  }

  get busy(): boolean {
    return this.#controller !== undefined || this.rowRunner.busy;
  }

  /** Those of the page's constraint, if it is a list of them. */
  get labels(): Labels | undefined {
    return this.#labels.value;
  }

  /** Keeps `labels` up to date, from an effect. */
  findLabels(asking: Asking): () => void {
    return this.#labels.ask(() => this.#labelsFor(asking));
  }

  /** What the page asks, with the labels if they are to be chosen among. */
  withChoices(asking: Asking): Asking {
    return { ...asking, choices: this.chooses ? this.labels : undefined };
  }

  /** What `run` would do, for its button. */
  labelFor(asking: Asking): string {
    const batch = this.shelf.open;
    if (!batch) return 'Run';
    if (this.#controller || !this.#goesOn(batch, this.withChoices(asking)))
      return `Run ${countOf(batch.sheet.rows.length, 'row')}`;
    return `Run ${countOf(batch.left, 'more row')}`;
  }

  async take(file: File): Promise<void> {
    if (this.busy) this.shelf.refusal = `${file.name} was not opened. Stop the batch that is running first.`;
    else await this.shelf.take(file);
  }

  /** Goes on with the open batch if the page still asks the same. Otherwise its rows begin a new batch. */
  run(asking: Asking): void {
    const batch = this.shelf.open;
    // The rows on screen are about to be replaced.
    if (this.shelf.reading) return;
    if (!batch) this.shelf.refusal = 'Choose a file of rows first.';
    else if (!this.busy) this.#idle = this.#work(batch, asking);
  }

  forgetFailure(): void {
    if (untrack(() => this.state.phase) === 'failed') this.state = { phase: 'idle' };
  }

  async stop(): Promise<void> {
    this.#controller?.abort();
    this.rowRunner.stop();
    await Promise.all([this.#idle, this.rowRunner.idle]);
  }

  /** A constraint with faults has none. */
  async #labelsFor({ question, settings }: Asking): Promise<Labels | undefined> {
    if (settings.unconstrained) return undefined;
    return this.#check.checker.call('labels', question.constraint).catch(() => undefined);
  }

  #goesOn({ record: { job }, left, tally }: Batch, asking: Asking): boolean {
    return job !== undefined && left > 0 && tally.done > 0 && !changeSince(job, asking);
  }

  async #work(batch: Batch, asking: Asking): Promise<void> {
    const { signal } = (this.#controller = new AbortController());
    this.state = { phase: 'loading' };
    try {
      const { question, settings } = asking;
      if (!settings.unconstrained) await requireSound(this.#check, question.constraint, signal);
      // `labels` may be those of an earlier text.
      const choices = this.chooses ? await this.#labelsFor(asking) : undefined;
      await planOf({ ...asking, choices }, batch.sheet.columns);
      const engine = await this.#models.engine({ contextSize: settings.contextSize ?? undefined, signal });
      // Only now is it certain which model is selected.
      const asked = { ...asking, choices, model: this.#models.selected };
      const job = (this.#goesOn(batch, asked) && batch.record.job) || batchJobOf(asked);
      const plan = await planOf(job, batch.sheet.columns);
      await checkOnEngine(engine, plan);
      signal.throwIfAborted();
      if (job !== batch.record.job) batch = await this.shelf.begin(batch, job, plan);
      await this.#fill(batch, job, plan, engine, signal);
      this.state = { phase: 'idle' };
    } catch (error) {
      this.state =
        signal.aborted || isAbort(error)
          ? { phase: 'idle' }
          : { phase: 'failed', message: wordsFor(error), batch };
    } finally {
      this.#controller = undefined;
      this.#models.lookAgain();
    }
  }

  async #fill(
    batch: Batch,
    job: BatchJob,
    plan: BatchPlan,
    engine: Engine,
    signal: AbortSignal,
  ): Promise<void> {
    const waiting = batch.rowsThatAre('waiting');
    const rows = waiting.map((index) => batch.sheet.rows[index]);
    let done = 0;
    let startMs = 0;
    this.state = { phase: 'running', index: waiting[0] };
    for await (const { result, reply } of tracedRows(engine, plan, rows, signal)) {
      const trace = reply && {
        reply,
        maxTokens: limitOf(job, reply.result?.usage.promptTokens ?? 0, engine),
      };
      await this.shelf.addResult(batch, waiting[done++], result, trace);
      // The first row also reads the prompt's shared start, so it says little of the others.
      startMs ||= performance.now();
      const secondsLeft =
        done > 1 ? (batch.left * (performance.now() - startMs)) / (done - 1) / 1000 : undefined;
      this.state = { phase: 'running', index: waiting[done], secondsLeft };
    }
  }
}
