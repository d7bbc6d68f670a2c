<script lang="ts">
  import Confirm from '../controls/Confirm.svelte';
  import Dialog from '../controls/Dialog.svelte';
  import type { MenuItem } from '../controls/menu-item.ts';
  import Menu from '../controls/Menu.svelte';
  import { download } from '../workspace/download.ts';
  import type { BatchRunner } from './batch-runner.svelte.ts';
  import type { BatchRecord } from './batch-store.ts';
  import type { Batch } from './batch.svelte.ts';
  import { FLAGS, type Flag } from './cells.ts';

  interface Props {
    runner: BatchRunner;
    batch: Batch;
    /** Only the rows that have it are listed. */
    filter: Flag | undefined;
    onpick: () => void;
  }

  let { runner, batch, filter = $bindable(), onpick }: Props = $props();

  let isDeleting = $state(false);

  const { shelf } = $derived(runner);
  const { done, flagged } = $derived(batch.tally);
  const items: MenuItem[] = $derived([
    ...shelf.records.map((record) => ({
      label: record.fileName,
      hint: hintFor(record),
      checked: record.id === batch.record.id,
      onselect: () => void shelf.switchTo(record),
    })),
    { label: 'Choose a file…', startsGroup: true, onselect: onpick },
    { label: 'Delete this batch…', onselect: () => (isDeleting = true) },
  ]);

  function hintFor({ createdAt, job }: BatchRecord): string {
    const time = new Date(createdAt).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short' });
    return `${time} · ${job ? job.question.prompt.slice(0, 60) : 'not run yet'}`;
  }
</script>

<div class="bar">
  <span inert={runner.busy}>
    <Menu label="Batch: {batch.record.fileName}" {items} look="quiet small">{batch.record.fileName}</Menu>
  </span>
  <div role="group" aria-label="Show only the rows that are">
    {#each FLAGS.filter((flag) => flagged[flag] > 0 || flag === filter) as flag (flag)}
      <button
        class="bridle-button quiet small"
        type="button"
        title="List only these rows"
        aria-pressed={flag === filter}
        onclick={() => (filter = flag === filter ? undefined : flag)}
      >
        {flagged[flag].toLocaleString('en')}
        <span class={['bridle-mark', flag === 'unsure' || flag === 'overruled' ? flag : undefined]}>
          {flag}
        </span>
      </button>
    {/each}
  </div>
  {#if done > 0}
    <button class="bridle-button small" type="button" onclick={() => download(batch.toCsv())}>
      Download CSV
    </button>
  {/if}
</div>

<Dialog title="Delete this batch?" width={400} bind:open={isDeleting}>
  <Confirm action="Delete" onconfirm={() => shelf.delete(batch.record)}>
    The page’s copy of {batch.record.fileName} and its results go. This cannot be undone.
  </Confirm>
</Dialog>

<style>
  div {
    display: flex;
    flex: auto;
    flex-wrap: wrap;
    align-items: center;
  }

  .bar {
    flex: none;
    gap: 2px 4px;
    padding: 4px 8px 4px 6px;
    border-bottom: 1px solid var(--bridle-border);
    font-variant-numeric: tabular-nums;
  }

  .bar > span {
    display: flex;
    max-width: 180px;
  }

  .bar > span > :global(button) {
    flex: initial;
  }

  @container (width < 560px) {
    .bar {
      justify-content: space-between;
    }

    [role='group'] {
      order: 1;
      flex-basis: 100%;
    }
  }

  [aria-pressed='true'] {
    border-color: var(--bridle-accent);
  }
</style>
