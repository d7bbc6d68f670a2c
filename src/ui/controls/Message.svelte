<script lang="ts">
  const { text }: { text: string } = $props();

  // Messages quote the user's text in backticks. Splitting on a group leaves the quotes at odd indexes.
  const parts = $derived(text.split(/`(.+?)`/));
</script>

{#each parts as part, index (index)}{#if index % 2}<code>{part}</code>{:else}{part}{/if}{/each}

<style>
  code {
    padding: 0 3px;
    border-radius: 3px;
    background: color-mix(in srgb, currentColor 9%, transparent);
    font: var(--bridle-code-font);
    font-size: 12px;
    line-height: 1;
    white-space: pre-wrap;
  }
</style>
