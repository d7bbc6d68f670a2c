<script lang="ts">
  import { tick, type ComponentProps } from 'svelte';
  import Banner from '../controls/Banner.svelte';
  import LoadMeter from '../model/LoadMeter.svelte';
  import { wordsFor } from '../run/form/with-labels.ts';
  import StatusLine from '../run/StatusLine.svelte';
  import { download } from '../workspace/download.ts';
  import type { Draft } from '../workspace/workspace.ts';
  import type { BatchJob } from './batch-store.ts';
  import BatchBar from './BatchBar.svelte';
  import type { Flag } from './cells.ts';
  import Choosing from './Choosing.svelte';
  import { changeSince, planOf, settingsOf, type Asking } from './job.ts';
  import OpenRow from './OpenRow.svelte';
  import RowTable from './RowTable.svelte';
  import Scoring from './Scoring.svelte';
  import { describeBatch, describeTimeLeft } from './status.ts';

  interface Props extends Pick<
    ComponentProps<typeof OpenRow>,
    'runner' | 'models' | 'checker' | 'onhighlight'
  > {
    asking: Asking;
    ondraft: (change: Partial<Draft>) => void;
    /** Puts a batch's job back on the page. */
    onrestore: (asking: Asking) => void;
  }

  const { runner, models, checker, asking, ondraft, onrestore, onhighlight }: Props = $props();

  const MAX_OFFERED_COLUMNS = 12;
  let picker: HTMLInputElement;
  let table: RowTable | undefined = $state();
  /** Why the page's prompt cannot be asked of these rows. */
  let fault: string | undefined = $state();

  const { shelf, state: progress } = $derived(runner);
  const batch = $derived(shelf.open);
  const job = $derived(batch?.record.job);
  const change = $derived(job && changeSince(job, runner.withChoices(asking)));
  // Both belong to one batch, so they go when another is opened.
  let filter: Flag | undefined = $derived(batch && undefined);
  let opened: number | undefined = $derived(batch && undefined);
  const listed = $derived(
    filter && batch ? batch.rowsThatAre(filter) : [...(batch?.sheet.rows.keys() ?? [])],
  );

  async function takePicked(): Promise<void> {
    const file = picker.files?.[0];
    // Or picking the same file again would not count as a change.
    picker.value = '';
    if (file) await runner.take(file);
  }

  function open(index: number | undefined): void {
    if (index !== undefined && batch?.at(index).result) opened = index;
  }

  function restore(job: BatchJob): void {
    runner.chooses = job.choices !== undefined;
    onrestore({ ...job, settings: settingsOf(job) });
  }

  async function close(): Promise<void> {
    const index = opened ?? 0;
    opened = undefined;
    await tick();
    table?.focusOn(index);
  }

  $effect(() => {
    if (!batch) return;
    let isCurrent = true;
    void planOf(asking, batch.sheet.columns)
      .then(() => undefined, wordsFor)
      .then((found) => isCurrent && (fault = found));
    return () => (isCurrent = false);
  });

  $effect(() => batch && runner.findLabels(asking));

  // A failure is of what was asked, and an edit may have put it right.
  $effect(() => asking && runner.forgetFailure());
</script>

<svelte:window
  onbeforeunload={(event) =>
    shelf.unsaved.some(({ batch }) => batch.tally.done > 0) && event.preventDefault()}
/>

<input bind:this={picker} type="file" accept=".csv,.tsv,.txt,.jsonl,.ndjson" hidden onchange={takePicked} />
<div aria-live="polite">
  {#if shelf.reading}<Banner tone="busy" text="Reading {shelf.reading}" />{/if}
  {#if shelf.refusal}<Banner
      tone="error"
      text={shelf.refusal}
      quotes
      ondismiss={() => (shelf.refusal = undefined)}
    />{/if}
  {#each shelf.unsaved as { batch, reason } (batch)}
    <Banner tone="warning" text="Not saved: {batch.record.fileName} lasts until you close the page. {reason}">
      {#if batch.tally.done > 0}
        <button class="bridle-button small" type="button" onclick={() => download(batch.toCsv())}>
          Download its results
        </button>
      {/if}
    </Banner>
  {/each}
</div>
{#await shelf.ready then}
  {#if batch}
    {const status = $derived(describeBatch(batch, progress, { change, fault, progress: models.progress }))}
    <!-- The table stays in place beneath an open row, so that it keeps its scroll. -->
    <div class="layers">
      <div class={{ covered: opened !== undefined }}>
        <StatusLine
          status={runner.busy
            ? status
            : {
                ...status,
                detail: `${status.detail} ${models.noticeFor(asking.settings.contextSize) ?? ''}`,
              }}
        >
          {#if progress.phase === 'loading' && models.progress?.totalBytes}
            <LoadMeter progress={models.progress} />
          {:else if progress.phase === 'running'}
            <span class="beside">
              <progress aria-label="Rows done" value={batch.tally.done} max={batch.sheet.rows.length}
              ></progress>
              {batch.tally.done.toLocaleString('en')} done{progress.secondsLeft
                ? `, ${describeTimeLeft(progress.secondsLeft)}`
                : ''}
            </span>
          {:else if job && change && batch.tally.done > 0}
            <button class="bridle-button small beside" type="button" onclick={() => restore(job)}>
              Restore what it was asked
            </button>
          {:else if batch.tally.done === 0 && !runner.busy}
            <span class="beside" role="group" aria-label="Add a column to the prompt">
              Add to the prompt:
              {#each batch.sheet.columns.slice(0, MAX_OFFERED_COLUMNS) as name (name)}
                <button
                  class="bridle-button small"
                  type="button"
                  onclick={() =>
                    ondraft({ prompt: `${asking.question.prompt.trimEnd()}\n{${name}}`.trimStart() })}
                >
                  {`{${name}}`}
                </button>
              {/each}
            </span>
          {/if}
        </StatusLine>
        <BatchBar {runner} {batch} bind:filter onpick={() => picker.click()} />
        {#key batch}
          {#key filter}
            <RowTable
              bind:this={table}
              {batch}
              {listed}
              running={progress.phase === 'running' ? progress.index : undefined}
              onopen={open}
            />
          {/key}
        {/key}
        <Choosing {runner} {batch} />
        {#if job && batch.unaskedColumns.length > 0}<Scoring
            {batch}
            onexpect={(expected) => shelf.change(batch, { expected })}
          />{/if}
      </div>
      {#if opened !== undefined}
        <div>
          <OpenRow
            {runner}
            {batch}
            {models}
            {checker}
            {onhighlight}
            index={opened}
            onPage={asking.question}
            onstep={(direction) => open(listed[listed.indexOf(opened ?? -1) + direction])}
            onclose={close}
          />
        </div>
      {/if}
    </div>
  {:else}
    <div class="empty">
      <p>
        Drop a CSV file on the page, to ask the prompt once for each of its rows. In the prompt, <code>
          {'{Text}'}
        </code> stands for a row’s cell in the column named Text.
      </p>
      <button class="bridle-button" type="button" onclick={() => picker.click()}>Choose a CSV file</button>
    </div>
  {/if}
{/await}

<style>
  .layers {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr);
  }

  .layers > div {
    display: flex;
    grid-area: 1 / 1;
    flex-direction: column;
  }

  .covered {
    visibility: hidden;
  }

  .beside {
    margin: 2px 0 4px 23px;
  }

  span {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 6px;
    min-width: 0;
    color: var(--bridle-muted);
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }

  span button {
    max-width: 160px;
    overflow: hidden;
    color: var(--bridle-text);
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .empty {
    display: grid;
    flex: 1;
    place-content: center;
    justify-items: center;
    gap: 12px;
    padding: 16px;
    border-top: 1px solid var(--bridle-border);
    text-align: center;
  }

  p {
    max-width: 44ch;
    margin: 0;
    color: var(--bridle-muted);
  }
</style>
