<script lang="ts">
  interface Props {
    label: string;
    /** Of the line itself: a vertical one parts left from right. */
    orientation: 'vertical' | 'horizontal';
    /** The share of the parent that lies before it. */
    percent: number;
  }

  let { label, orientation, percent = $bindable() }: Props = $props();

  const [MIN, MAX, KEY_STEP] = [25, 80, 5];
  const KEYS: Record<string, number | undefined> = {
    ArrowLeft: -1,
    ArrowUp: -1,
    ArrowRight: 1,
    ArrowDown: 1,
  };
  let line: HTMLElement;

  function moveTo(wanted: number): void {
    percent = Math.min(MAX, Math.max(MIN, wanted));
  }

  function drag({ pointerId, clientX, clientY }: PointerEvent): void {
    if (!line.hasPointerCapture(pointerId) || !line.parentElement) return;
    const { left, top, width, height } = line.parentElement.getBoundingClientRect();
    moveTo(100 * (orientation === 'vertical' ? (clientX - left) / width : (clientY - top) / height));
  }

  function nudge(event: KeyboardEvent): void {
    const direction = KEYS[event.key];
    if (!direction) return;
    event.preventDefault();
    moveTo(percent + direction * KEY_STEP);
  }
</script>

<!-- A separator that takes the focus is a widget in ARIA, which Svelte's check does not know. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  bind:this={line}
  class={orientation}
  role="separator"
  tabindex="0"
  aria-label={label}
  aria-orientation={orientation}
  aria-valuemin={MIN}
  aria-valuemax={MAX}
  aria-valuenow={Math.round(percent)}
  onpointerdown={({ pointerId }) => line.setPointerCapture(pointerId)}
  onpointermove={drag}
  onkeydown={nudge}
></div>

<style>
  div {
    position: relative;
    z-index: 2;
    background: var(--bridle-border);
    outline-offset: 0;
    touch-action: none;
    user-select: none;
  }

  /* Wider than the line, so that it is easy to catch. */
  div::after {
    content: '';
    position: absolute;
    inset: var(--reach);
  }

  div:hover {
    outline: 1px solid var(--bridle-accent);
    background: var(--bridle-accent);
  }

  .vertical {
    --reach: 0 -5px 0 -1px;
    cursor: col-resize;
  }

  .horizontal {
    --reach: -1px 0 -5px;
    cursor: row-resize;
  }
</style>
