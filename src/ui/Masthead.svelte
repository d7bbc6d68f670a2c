<script lang="ts">
  import type { Snippet } from 'svelte';

  const { children }: { children: Snippet } = $props();
</script>

<header>
  <h1>
    <svg viewBox="0 0 32 32" aria-hidden="true">
      <rect width="32" height="32" rx="7" />
      <g><circle cx="9" cy="16" r="4" /><circle cx="23" cy="16" r="4" /><path d="M13 16h6" /></g>
    </svg>
    Bridle
  </h1>
  <p>Output that always fits your grammar, from a model on your device</p>
  {@render children()}
</header>

<style>
  header {
    display: flex;
    flex: none;
    align-items: center;
    justify-content: space-between;
    gap: 16px;
    padding: 10px 16px;
  }

  h1 {
    display: flex;
    align-items: center;
    gap: 8px;
    margin: 0;
    font-size: 15px;
    font-weight: 650;
  }

  svg {
    width: 24px;
    fill: var(--bridle-accent);
  }

  g {
    stroke: var(--bridle-on-accent);
    stroke-width: 2.4;
  }

  p {
    flex: 1;
    margin: 0;
    overflow: hidden;
    color: var(--bridle-muted);
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  @container (width < 1080px) {
    p {
      display: none;
    }
  }
</style>
