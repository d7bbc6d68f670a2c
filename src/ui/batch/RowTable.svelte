<script lang="ts">
  import { untrack } from 'svelte';
  import { cellText } from '../../engine/batch/columns.ts';
  import { noteOf, resultColumns } from '../../engine/batch/results-csv.ts';
  import '../run/marks/looks.css';
  import { confidenceOf } from '../run/marks/reports.ts';
  import type { Batch } from './batch.svelte.ts';
  import { markOf } from './cells.ts';
  import { columnsOf } from './expected.ts';

  interface Props {
    batch: Batch;
    /** The indexes of the rows to list. */
    listed: readonly number[];
    /** The row that the model is answering. */
    running: number | undefined;
    onopen: (index: number) => void;
  }

  const { batch, listed, running, onopen }: Props = $props();

  /** Every row is this high, so that only those in sight need be drawn. */
  const ROW_PX = 28;
  const SPARE_ROWS = 8;
  const MAX_COLUMNS = 40;
  const MAX_CELL_LENGTH = 300;
  const uid = $props.id();
  let scroller: HTMLElement;
  let grid: HTMLElement;
  let top = $state(0);
  let height = $state(0);
  /** The place in `listed` that the keyboard is at. */
  let cursor = $state(0);

  const { sheet, plan } = $derived(batch);
  const inputs = $derived((plan?.columns ?? sheet.columns).slice(0, MAX_COLUMNS));
  const answers = $derived(
    plan
      ? resultColumns([], plan.shape)
          .filter(({ name, pointer }) => pointer !== undefined || name.startsWith('calls'))
          .slice(0, MAX_COLUMNS)
      : [],
  );
  const expected = $derived(plan ? columnsOf(batch.expected).slice(0, MAX_COLUMNS) : []);
  const first = $derived(Math.max(0, Math.min(Math.floor(top / ROW_PX), listed.length - 1) - SPARE_ROWS));
  const drawn = $derived(listed.slice(first, first + Math.ceil(height / ROW_PX) + 2 * SPARE_ROWS));

  /** Puts the keyboard on a row, and brings it into sight. */
  export function focusOn(index: number): void {
    moveTo(listed.indexOf(index));
    grid.focus({ preventScroll: true });
  }

  function moveTo(place: number): void {
    cursor = Math.max(0, Math.min(place, listed.length - 1));
    reveal(cursor);
  }

  // The heading covers the height of one row.
  function reveal(place: number): void {
    scroller.scrollTop = Math.min(
      place * ROW_PX,
      Math.max(scroller.scrollTop, (place + 2) * ROW_PX - height),
    );
  }

  function onkeydown(event: KeyboardEvent): void {
    const page = Math.floor(height / ROW_PX) - 1;
    const steps: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
    };
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in steps) moveTo(cursor + steps[event.key]);
    else if (['Enter', ' '].includes(event.key) && cursor < listed.length) onopen(listed[cursor]);
    else return;
    event.preventDefault();
  }

  const shortened = (text: string): string =>
    text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH)}…` : text;

  // Follow the running row out of sight, unless the reader is elsewhere in the table or is pointing at a row.
  $effect(() => {
    if (running === undefined) return;
    untrack(() => {
      const below = (running + 2) * ROW_PX - top - height;
      const isJustOut = listed[running] === running && below > 0 && below <= 3 * ROW_PX;
      if (isJustOut && !grid.matches(':hover, :focus-visible')) reveal(running);
    });
  });
</script>

{#snippet inputCells(index: number, names: readonly string[])}
  {#each names as name (name)}
    {const text = $derived(shortened(cellText(sheet.rows[index][name])))}
    <td class="input" title={text}>{text}</td>
  {/each}
{/snippet}

<div bind:this={scroller} bind:clientHeight={height} onscroll={() => (top = scroller.scrollTop)}>
  <table
    bind:this={grid}
    role="grid"
    aria-label="Rows"
    aria-rowcount={listed.length + 1}
    aria-activedescendant={drawn.includes(listed[cursor]) ? `${uid}-${listed[cursor]}` : undefined}
    tabindex="0"
    style:--row="{ROW_PX}px"
    style:--digits={String(sheet.rows.length).length}
    style:min-width="{150 + 120 * inputs.length + 72 * (answers.length + expected.length)}px"
    {onkeydown}
  >
    <thead>
      <tr aria-rowindex="1">
        <th class="number"><span class="bridle-unseen">Row</span></th>
        {#each inputs as name (name)}<th
            class={['input', { wide: inputs.length === 1 && plan }]}
            title={name}
          >
            {name}
          </th>{/each}
        {#each answers as { name } (name)}<th title={name}>{name}</th>{/each}
        {#each expected as name (name)}<th class="input" title="Expected: {name}">
            {name}<span class="bridle-unseen">, expected</span>
          </th>{/each}
        {#if plan}<th class="standing">Confidence</th>{/if}
      </tr>
    </thead>
    <tbody
      style:--before="{first * ROW_PX}px"
      style:--after="{(listed.length - first - drawn.length) * ROW_PX}px"
    >
      {#each drawn as index, offset (index)}
        {const { result, flags } = $derived(batch.at(index))}
        <tr
          id="{uid}-{index}"
          class={{ done: result }}
          aria-rowindex={first + offset + 2}
          aria-selected={first + offset === cursor}
          onclick={() => {
            cursor = first + offset;
            onopen(index);
          }}
        >
          <th class="number" scope="row">{index + 1}</th>
          {@render inputCells(index, inputs)}
          {#if result?.status === 'failed'}
            <td class="failed" colspan={answers.length} title={noteOf(result)}>
              {shortened(noteOf(result))}
            </td>
          {:else}
            {#each answers as column (column.name)}
              {#if result}
                {const text = $derived(shortened(column.cell(result)))}
                {const { look, title } = $derived(markOf(result, column))}
                <td title={`${text}\n${title}`.trim()}>
                  {#if look === 'plain'}{text}{:else}
                    <mark class="bridle-mark {look}">{text || '–'}</mark><span class="bridle-unseen">
                      , {look}
                    </span>
                  {/if}
                </td>
              {:else}
                <td></td>
              {/if}
            {/each}
          {/if}
          {@render inputCells(index, expected)}
          {#if plan}
            <td class="standing" title={flags.join(', ')}>
              {#if result?.confidence !== undefined && result.status === 'ok'}{confidenceOf(
                  result.confidence,
                )}{/if}
              {#each flags.filter((flag) => flag !== 'unsure') as flag (flag)}<b
                  class={{ failed: flag === 'failed' || flag === 'wrong' }}
                >
                  {flag}
                </b>{/each}
              {#if !result && index === running}running{/if}
            </td>
          {/if}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  div {
    flex: 1;
    min-height: 170px;
    overflow: auto;
    overflow-anchor: none;
    contain: size;
  }

  div:has(:focus-visible) {
    outline: 2px solid var(--bridle-accent);
    outline-offset: -2px;
  }

  table {
    width: 100%;
    border-spacing: 0;
    outline: none;
    table-layout: fixed;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }

  tbody::before,
  tbody::after {
    content: '';
    display: table-row;
    height: var(--before);
  }

  tbody::after {
    height: var(--after);
  }

  th,
  td {
    position: relative;
    height: var(--row);
    padding: 0 6px;
    overflow: hidden;
    box-shadow: inset 0 -1px var(--bridle-border);
    text-align: start;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  thead th {
    position: sticky;
    top: 0;
    z-index: 1;
    background: var(--bridle-chrome);
    font-weight: 600;
  }

  .input,
  .number,
  .standing {
    color: var(--bridle-muted);
  }

  .number {
    width: calc(var(--digits) * 1ch + 24px);
    padding-left: 16px;
    font-weight: 400;
    text-align: end;
  }

  .wide {
    width: 32%;
  }

  .standing {
    width: 112px;
  }

  .done {
    cursor: pointer;
  }

  .done:hover,
  :focus-visible [aria-selected='true'] {
    background: var(--bridle-selection);
  }

  b {
    margin-right: 4px;
    color: var(--bridle-warning);
    font-weight: 600;
  }

  .failed {
    color: var(--bridle-error);
  }
</style>
