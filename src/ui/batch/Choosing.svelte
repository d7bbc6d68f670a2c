<script lang="ts">
  import { countOf } from '../count-of.ts';
  import type { BatchRunner } from './batch-runner.svelte.ts';
  import type { Batch } from './batch.svelte.ts';

  const { runner, batch }: { runner: BatchRunner; batch: Batch } = $props();

  const { labels } = $derived(runner);
</script>

{#if labels || batch.plan?.choices}
  <div role="group" aria-label="Labels">
    {#if labels}
      <label title="Run lists the labels for the model, and weighs each one whole. It writes no tokens.">
        <input
          type="checkbox"
          disabled={runner.busy}
          bind:checked={() => runner.chooses, (chooses) => (runner.chooses = chooses)}
        />
        Choose among the {countOf(Object.keys(labels).length, 'label')}
      </label>
    {/if}
    {#if batch.plan?.choices}
      <label
        title="Once all rows have run, removes the prompt’s leaning to some labels. It suits labels that are about equally common."
      >
        <input
          type="checkbox"
          disabled={batch.left > 0}
          bind:checked={
            () => batch.record.calibrates ?? false, (calibrates) => runner.shelf.change(batch, { calibrates })
          }
        />
        Calibrate over the batch
      </label>
    {/if}
  </div>
{/if}

<style>
  div,
  label {
    display: flex;
    align-items: center;
    gap: 0 6px;
    min-height: 24px;
  }

  div {
    flex: none;
    flex-wrap: wrap;
    column-gap: 16px;
    padding: 4px 8px 4px 16px;
    border-top: 1px solid var(--bridle-border);
    background: var(--bridle-chrome);
    font-size: 12px;
  }

  input {
    margin: 0;
  }

  label:has(:disabled) {
    color: var(--bridle-muted);
  }
</style>
