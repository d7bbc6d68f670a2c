<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, step, children }: { title: string; step?: number; children?: Snippet } = $props();
</script>

<div>
  <h2>
    {#if step}<span aria-hidden="true">{step}</span>{/if}{title}
  </h2>
  {@render children?.()}
</div>

<style>
  div {
    display: flex;
    flex: none;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
    min-height: 36px;
    padding: 0 16px;
    border-block: 1px solid var(--bridle-border);
    background: var(--bridle-chrome);
    color: var(--bridle-muted);
    font-size: 12px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  h2 {
    display: flex;
    align-items: center;
    gap: 8px;
    margin: 0;
    color: var(--bridle-text);
    font-size: 12px;
    font-weight: 600;
  }

  span {
    width: 18px;
    border-radius: 50%;
    background: var(--bridle-selection);
    font-size: 11px;
    line-height: 18px;
    text-align: center;
  }

  @container (width < 420px) {
    div {
      gap: 6px;
    }

    span {
      display: none;
    }

    /* The tab above it says the same, and a long row of choices needs the room. */
    div:has(:global(label:nth-child(4))) h2 {
      position: absolute;
      clip-path: inset(50%);
    }
  }
</style>
