<script lang="ts">
  import { untrack } from 'svelte';
  import type { Batch } from './batch.svelte.ts';
  import RowCells from './RowCells.svelte';
  import { shownColumnsOf } from './shown-columns.ts';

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
  const uid = $props.id();
  let scroller: HTMLElement;
  let grid: HTMLElement;
  let top = $state(0);
  let height = $state(0);
  /** The place in `listed` that the keyboard is at. */
  let cursor = $state(0);

  const columns = $derived(shownColumnsOf(batch));
  const numberPx = $derived(24 + 8 * String(batch.sheet.rows.length).length);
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

  const isRunning = $derived(running !== undefined);
  // A batch that goes on does so where it stopped, which may be far down.
  $effect(() => {
    if (isRunning) untrack(() => running && listed[running] === running && reveal(running));
  });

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

<div bind:this={scroller} bind:clientHeight={height} onscroll={() => (top = scroller.scrollTop)}>
  <table
    bind:this={grid}
    role="grid"
    aria-label="Rows"
    aria-rowcount={listed.length + 1}
    aria-activedescendant={drawn.includes(listed[cursor]) ? `${uid}-${listed[cursor]}` : undefined}
    tabindex="0"
    style:--row="{ROW_PX}px"
    style:min-width="{columns.headings.reduce((sum, { widthPx }) => sum + widthPx, numberPx)}px"
    {onkeydown}
  >
    <thead>
      <tr aria-rowindex="1">
        <th style:width="{numberPx}px"><span class="bridle-unseen">Row</span></th>
        {#each columns.headings as { name, title, widthPx }, place (place)}
          <th style:width="{widthPx}px" {title}>{name}</th>
        {/each}
      </tr>
    </thead>
    <tbody
      style:--before="{first * ROW_PX}px"
      style:--after="{(listed.length - first - drawn.length) * ROW_PX}px"
    >
      {#each drawn as index, offset (index)}
        <tr
          id="{uid}-{index}"
          class={{ done: batch.at(index).result }}
          aria-rowindex={first + offset + 2}
          aria-selected={first + offset === cursor}
          onclick={() => {
            cursor = first + offset;
            onopen(index);
          }}
        >
          <th class="number" scope="row">{index + 1}</th>
          <RowCells {batch} {index} {columns} isRunning={index === running} />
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
  tr > :global(td) {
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

  .number {
    color: var(--bridle-muted);
    font-weight: 400;
    text-align: end;
  }

  .done {
    cursor: pointer;
  }

  .done:hover,
  :focus-visible [aria-selected='true'] {
    background: var(--bridle-selection);
  }
</style>
