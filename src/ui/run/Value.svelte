<script lang="ts">
  import PaneHeading from '../controls/PaneHeading.svelte';
  import type { Reply } from './reply.ts';

  const { reply }: { reply: Reply | undefined } = $props();

  const result = $derived(reply?.result);
  const isWhole = $derived(result?.finishReason === 'stop');
  /** Undefined until the text settles some of it. */
  const value = $derived(result && (isWhole || result.steered) ? result.value : reply?.partial);
</script>

<PaneHeading title="Value">
  {#if value !== undefined}<span>
      {isWhole ? 'Parsed' : result?.steered ? 'Parsed, but cut short' : 'Unfinished'}
    </span>{/if}
</PaneHeading>
<!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
<section aria-label="Value" class={{ unfinished: !isWhole }} tabindex="0">
  {JSON.stringify(value, null, 2) ?? ''}
</section>

<style>
  section {
    flex: none;
    height: clamp(100px, 20vh, 220px);
    padding: 12px 16px;
    overflow: auto;
    outline-offset: -2px;
    font: var(--bridle-code-font);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .unfinished {
    color: var(--bridle-muted);
  }
</style>
