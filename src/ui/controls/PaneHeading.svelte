<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, children }: { title: string; children?: Snippet } = $props();
</script>

<div>
  <h2>{title}</h2>
  {@render children?.()}
</div>

<style>
  div {
    display: flex;
    flex: none;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
    height: 34px;
    padding: 0 16px;
    border-block: 1px solid var(--bridle-border);
    background: var(--bridle-chrome);
    color: var(--bridle-muted);
    font-size: 12px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  h2 {
    margin: 0;
    color: var(--bridle-text);
    font-size: 12px;
    font-weight: 600;
  }
</style>
