<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    embedded: boolean;
    /** What is being worked on. */
    work: Snippet;
    model: Snippet;
    /** Ways to take the work elsewhere. */
    outlets: Snippet;
    /** Lines beneath it. */
    children: Snippet;
  }

  const { embedded, work, model, outlets, children }: Props = $props();
</script>

<header part="header" role={embedded ? 'none' : undefined}>
  <div class="bar">
    <h1 role={embedded ? 'none' : undefined}>
      <svg viewBox="0 0 32 32" aria-hidden="true">
        <rect width="32" height="32" rx="7" />
        <g><circle cx="9" cy="16" r="4" /><circle cx="23" cy="16" r="4" /><path d="M13 16h6" /></g>
      </svg>
      <span>Bridle</span>
    </h1>
    <div class="group work">{@render work()}</div>
    <div class="model">{@render model()}</div>
    <div class="group">{@render outlets()}</div>
  </div>
  {@render children()}
</header>

<style>
  header {
    flex: none;
  }

  .bar {
    display: grid;
    grid-template-columns: auto minmax(0, auto) minmax(0, 1fr) auto;
    align-items: center;
    gap: 4px 12px;
    padding: 8px 10px 8px 16px;
  }

  .group {
    display: flex;
    align-items: center;
    gap: 2px;
  }

  .model {
    display: flex;
    justify-content: end;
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

  @container (width < 900px) {
    .bar {
      grid-template-columns: auto minmax(0, 1fr) auto;
      column-gap: 4px;
    }

    .work {
      grid-column: 2 / -1;
      justify-content: end;
    }

    .model {
      grid-column: 1 / 3;
      justify-content: start;
    }
  }

  @container (width < 480px) {
    span {
      position: absolute;
      clip-path: inset(50%);
    }
  }
</style>
