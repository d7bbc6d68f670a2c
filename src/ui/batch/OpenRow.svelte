<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import { noteOf } from '../../engine/batch/results-csv.ts';
  import type { EngineErrorCode } from '../../engine/index.ts';
  import { Attempt } from '../run/attempt.svelte.ts';
  import Results from '../run/Results.svelte';
  import { jobOf } from '../run/run-spec.ts';
  import StatusLine from '../run/StatusLine.svelte';
  import type { BatchRunner } from './batch-runner.svelte.ts';
  import type { Batch } from './batch.svelte.ts';
  import { rowSpecOf } from './job.ts';
  import RowOdds from './RowOdds.svelte';

  interface Props extends Pick<
    ComponentProps<typeof Results>,
    'models' | 'checker' | 'onPage' | 'onhighlight'
  > {
    runner: BatchRunner;
    batch: Batch;
    index: number;
    /** Opens the next listed row that has a result, before or after this one. */
    onstep: (direction: 1 | -1) => void;
    onclose: () => void;
  }

  const { runner, batch, index, onstep, onclose, ...shared }: Props = $props();

  let closeButton: HTMLElement;
  let hasNoTokens = $state(false);

  const { rowRunner, shelf } = $derived(runner);
  const result = $derived(batch.at(index).result);
  const job = $derived(batch.record.job);
  const shown = $derived(rowRunner.shown?.job);

  const prompt = $derived(
    result?.probabilities && job && batch.plan
      ? rowSpecOf(job, batch.plan, result.input).question.prompt
      : shown?.question.prompt,
  );

  async function attemptAt(index: number): Promise<Attempt | undefined> {
    const trace = await shelf.trace(batch, index);
    if (!trace || !job || !batch.plan || !result) return undefined;
    const { reply, maxTokens } = trace;
    const attempt = new Attempt(rowSpecOf(job, batch.plan, result.input));
    attempt.reply = reply;
    attempt.model = job.model;
    attempt.state = reply.result
      ? { phase: 'finished', result: reply.result, maxTokens }
      : { phase: 'failed', message: noteOf(result), code: result.error?.code as EngineErrorCode };
    return attempt;
  }

  $effect(() => {
    let isCurrent = true;
    void attemptAt(index).then((attempt) => {
      if (!isCurrent) return;
      hasNoTokens = !attempt;
      rowRunner.show(attempt);
    });
    return () => (isCurrent = false);
  });

  $effect(() => () => rowRunner.show(undefined));
</script>

<div role="group" aria-label="Row {index + 1}">
  <button
    bind:this={closeButton}
    class="bridle-button small"
    type="button"
    onclick={onclose}
    {@attach (button) => button.focus()}
  >
    All rows
  </button>
  <strong>Row {(index + 1).toLocaleString('en')}</strong>
  <span title={prompt}>{prompt?.slice(0, 300)}</span>
  <button
    class="bridle-button quiet small"
    type="button"
    data-repeats
    aria-label="Previous row"
    onclick={() => onstep(-1)}
  >
    Previous
  </button>
  <button
    class="bridle-button quiet small"
    type="button"
    data-repeats
    aria-label="Next row"
    onclick={() => onstep(1)}
  >
    Next
  </button>
</div>
{#if result?.probabilities}
  <RowOdds probabilities={result.probabilities} />
{:else if shown}
  <Results
    {...shared}
    runner={rowRunner}
    asked={shown.question}
    contextSize={shown.settings.contextSize}
    opensOn="tokens"
    ongoon={(history, mustAnswer) =>
      rowRunner.run(
        jobOf(shown.question, { ...shown.settings, toolChoice: mustAnswer ? 'none' : 'auto' }, history),
      )}
    onleave={() => closeButton.focus()}
  />
{:else if hasNoTokens && result}
  <StatusLine
    status={result.status === 'failed'
      ? { tone: 'error', title: 'Failed', detail: noteOf(result) }
      : {
          tone: 'info',
          title: 'No tokens',
          detail: 'The browser’s storage had no room for those of this row.',
        }}
  />
{/if}

<style>
  div {
    display: flex;
    flex: none;
    align-items: center;
    gap: 4px 8px;
    padding: 4px 8px 4px 16px;
    border-top: 1px solid var(--bridle-border);
    font-size: 12px;
    white-space: nowrap;
  }

  span {
    flex: 1;
    overflow: hidden;
    color: var(--bridle-muted);
    text-overflow: ellipsis;
    contain: inline-size;
  }
</style>
