<script lang="ts">
  import type { Expected } from '../../engine/batch/score/scorer.ts';
  import Dialog from '../controls/Dialog.svelte';
  import type { Batch } from './batch.svelte.ts';
  import { columnsOf, namesakesOf } from './expected.ts';

  const { batch, onexpect }: { batch: Batch; onexpect: (expected: Expected | null) => void } = $props();

  /** No column has an empty name or a line break for one, since names are trimmed. */
  const [NONE, NAMESAKES] = ['', '\n'];
  let showsConfusion = $state(false);

  const { expected, plan, unaskedColumns } = $derived(batch);
  const { score, scoreFault } = $derived(batch.tally);
  const keys = $derived(plan?.shape.keys ?? []);
  const namesakes = $derived(plan ? namesakesOf(unaskedColumns, plan.shape) : {});
  const pairs = $derived(typeof expected === 'string' ? [] : Object.entries(expected ?? {}));
  const column = $derived(pairs.length > 1 ? NAMESAKES : (columnsOf(expected)[0] ?? NONE));

  function pick(name: string): void {
    onexpect(name === NAMESAKES ? namesakes : name || null);
  }
</script>

<div role="group" aria-label="Score">
  <label>
    Expected answers
    <select class="bridle-field" bind:value={() => column, pick}>
      <option value={NONE}>None</option>
      {#if Object.keys(namesakes).length > 1}
        <option value={NAMESAKES}>{Object.values(namesakes).join(', ')}</option>
      {/if}
      {#each batch.sheet.columns as name (name)}<option value={name}>{name}</option>{/each}
    </select>
  </label>
  {#if keys.length > 1 && column !== NONE && column !== NAMESAKES}
    <label>
      for
      <select
        class="bridle-field"
        aria-label="Field that the expected answers are for"
        bind:value={
          () => pairs.at(0)?.[0] ?? null, (key) => onexpect(key === null ? column : { [key]: column })
        }
      >
        <option value={null}>the answer</option>
        {#each keys as key (key)}<option value={key}>{key}</option>{/each}
      </select>
    </label>
  {/if}
  {#if scoreFault}
    <p class="fault">{scoreFault}</p>
  {:else if score && score.scored > 0}
    <p>
      <strong>{(100 * score.accuracy).toFixed(1)}% right</strong>
      ({score.right.toLocaleString('en')} of {score.scored.toLocaleString('en')})
      {#if score.values}
        {const { precision, recall, f1 } = $derived(score.values)}
        <strong title="Over the values: precision {precision.toFixed(2)}, recall {recall.toFixed(2)}">
          F1 {f1.toFixed(2)}
        </strong>
      {/if}
    </p>
    {#if score.confusion}
      <button class="bridle-button quiet small" type="button" onclick={() => (showsConfusion = true)}>
        Confusion table
      </button>
    {/if}
  {/if}
</div>

<Dialog title="Confusion table" bind:open={showsConfusion}>
  {const { labels, counts } = $derived(score?.confusion ?? { labels: [], counts: [] })}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
  <table tabindex="0">
    <caption>Each row is an expected label, and each column the label that was answered.</caption>
    <thead>
      <tr>
        <td></td>{#each labels as label, index (index)}<th>{label || 'no answer'}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each labels as label, row (row)}
        {#if counts[row].some(Boolean)}
          <tr>
            <th scope="row">{label}</th>
            {#each counts[row] as count, index (index)}<td class={{ right: index === row }}>
                {count || ''}
              </td>{/each}
          </tr>
        {/if}
      {/each}
    </tbody>
  </table>
</Dialog>

<style>
  div,
  label {
    display: flex;
    align-items: center;
    gap: 4px 8px;
  }

  div {
    flex: none;
    flex-wrap: wrap;
    padding: 4px 8px 4px 16px;
    border-top: 1px solid var(--bridle-border);
    background: var(--bridle-chrome);
    color: var(--bridle-muted);
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }

  select {
    max-width: 140px;
    min-height: 24px;
    padding: 0 2px;
    color: var(--bridle-text);
  }

  p {
    margin: 0;
  }

  strong {
    margin-left: 4px;
    color: var(--bridle-text);
  }

  .fault {
    color: var(--bridle-error);
    overflow-wrap: anywhere;
  }

  button {
    color: var(--bridle-accent);
  }

  table {
    min-width: 100%;
    border-collapse: collapse;
  }

  caption {
    margin-bottom: 8px;
    color: var(--bridle-muted);
    text-align: start;
  }

  th,
  td {
    padding: 3px 8px;
    border: 1px solid var(--bridle-border);
    text-align: end;
  }

  th {
    font-weight: 500;
  }

  .right {
    background: var(--bridle-selection);
    font-weight: 700;
  }
</style>
