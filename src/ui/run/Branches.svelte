<script lang="ts">
  import type { RunController } from './run-controller.svelte.ts';
  import type { Attempt } from './attempt.svelte.ts';
  import { quoted } from './tokens/spelling.ts';

  const { runner }: { runner: RunController } = $props();

  function nameOf({ job: { fork } }: Attempt): string {
    const picked = fork?.steps.at(-1)?.choice?.candidates.find(({ id }) => id === fork.token);
    return fork && picked ? `${quoted(picked)} at token ${fork.steps.length}` : 'Original';
  }
</script>

<div role="group" aria-label="Branches">
  <span aria-hidden="true">Branches</span>
  {#each runner.branches as attempt (attempt)}
    <button
      class="bridle-button small"
      type="button"
      aria-pressed={attempt === runner.shown}
      onclick={() => (runner.shown = attempt)}
    >
      {nameOf(attempt)}
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px;
    max-height: 72px;
    padding: 6px 16px;
    overflow: auto;
    border-bottom: 1px solid var(--bridle-border);
  }

  span {
    color: var(--bridle-muted);
    font-size: 12px;
  }

  button {
    white-space: pre;
  }

  button[aria-pressed='true'] {
    border-color: var(--bridle-accent);
    background: var(--bridle-selection);
    font-weight: 700;
  }
</style>
