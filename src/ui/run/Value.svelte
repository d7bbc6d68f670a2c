<script lang="ts">
  import type { Reply } from './reply.ts';

  const { reply }: { reply: Reply | undefined } = $props();

  const result = $derived(reply?.result);
  const isWhole = $derived(result?.finishReason === 'stop');
  /** Undefined until the text settles some of it. */
  const value = $derived(result && (isWhole || result.steered) ? result.value : reply?.partial);
</script>

<div>
  <p>
    <strong>Value</strong>
    {#if value !== undefined}{isWhole
        ? 'Parsed'
        : result?.steered
          ? 'Parsed, but cut short'
          : 'Unfinished'}{/if}
  </p>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
  <section aria-label="Value" class={{ unfinished: !isWhole }} tabindex="0">
    {JSON.stringify(value, null, 2) ?? ''}
  </section>
</div>

<style>
  div {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 140px;
    border-top: 1px solid var(--bridle-border);
    contain: size;
  }

  p {
    display: flex;
    justify-content: space-between;
    margin: 0;
    padding: 12px 16px 4px;
    color: var(--bridle-muted);
    font-size: 12px;
  }

  strong {
    font-weight: 600;
  }

  section {
    flex: 1;
    padding: 0 16px 12px;
    overflow: auto;
    outline-offset: -2px;
    font: var(--bridle-code-font);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .unfinished {
    color: var(--bridle-muted);
  }

  @container (width >= 560px) {
    div {
      border-top: 0;
      border-left: 1px solid var(--bridle-border);
    }
  }
</style>
