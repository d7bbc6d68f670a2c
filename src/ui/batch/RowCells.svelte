<script lang="ts">
  import { cellText } from '../../engine/batch/columns.ts';
  import { noteOf } from '../../engine/batch/results-csv.ts';
  import '../run/marks/looks.css';
  import { confidenceOf } from '../run/marks/reports.ts';
  import type { Batch } from './batch.svelte.ts';
  import { markOf } from './cells.ts';
  import type { ShownColumns } from './shown-columns.ts';

  interface Props {
    batch: Batch;
    index: number;
    columns: ShownColumns;
    isRunning: boolean;
  }

  const { batch, index, columns, isRunning }: Props = $props();

  const MAX_CELL_LENGTH = 300;

  const { result, flags } = $derived(batch.at(index));
  const standing = $derived.by(() => {
    if (!result) return isRunning ? 'running' : '';
    if (result.status !== 'ok') return flags[0];
    return result.confidence === undefined ? '' : confidenceOf(result.confidence);
  });

  function shortened(text: string): string {
    return text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH)}…` : text;
  }
</script>

{#snippet inputCell(name: string, isMissed: boolean)}
  {const text = $derived(shortened(cellText(batch.sheet.rows[index][name])))}
  <td class={isMissed ? 'failed' : 'muted'} title={text}>
    {#if isMissed}<span role="img" aria-label="The row is wrong:">≠</span>{/if}
    {text}
  </td>
{/snippet}

{#each columns.inputs as name (name)}{@render inputCell(name, false)}{/each}
{#if result?.status === 'failed'}
  <td class="failed" colspan={columns.answers.length} title={noteOf(result)}>{shortened(noteOf(result))}</td>
{:else if result}
  {#each columns.answers as column (column.name)}
    {const text = $derived(shortened(column.cell(result)))}
    {const { look, title } = $derived(markOf(result, column))}
    <td title={`${text}\n${title}`.trim()}>
      {#if look === 'plain'}
        {text}
      {:else}
        <mark class="bridle-mark {look}">{text || 'none'}</mark>
        <span class="bridle-unseen">{look}</span>
      {/if}
    </td>
  {/each}
{:else}
  {#each columns.answers as { name } (name)}<td></td>{/each}
{/if}
{#each columns.expected as name (name)}{@render inputCell(name, flags.includes('wrong'))}{/each}
{#if batch.plan}
  <td class={result?.status === 'failed' ? 'failed' : result && result.status !== 'ok' ? 'warning' : 'muted'}>
    {standing}
  </td>
{/if}

<style>
  .muted {
    color: var(--bridle-muted);
  }

  .warning {
    color: var(--bridle-warning);
    font-weight: 600;
  }

  .failed {
    color: var(--bridle-error);
  }
</style>
