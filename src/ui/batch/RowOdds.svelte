<script lang="ts">
  import { confidenceOf } from '../run/marks/reports.ts';

  const { probabilities }: { probabilities: Record<string, number> } = $props();

  const ranked = $derived(Object.entries(probabilities).sort(([, a], [, b]) => b - a));
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
<ol aria-label="Probability of each label" tabindex="0">
  {#each ranked as [label, probability] (label)}
    <li style:--share="{100 * probability}%"><span>{label}</span> {confidenceOf(probability)}</li>
  {/each}
</ol>

<style>
  ol {
    flex: 1;
    margin: 0;
    padding: 8px 16px;
    overflow: auto;
    border-top: 1px solid var(--bridle-border);
    contain: size;
  }

  li {
    display: flex;
    justify-content: space-between;
    gap: 16px;
    padding: 6px 0;
    background: linear-gradient(to right, var(--bridle-accent) var(--share), var(--bridle-border) 0) bottom /
      100% 3px no-repeat;
    font-variant-numeric: tabular-nums;
  }

  span {
    overflow-wrap: anywhere;
  }
</style>
