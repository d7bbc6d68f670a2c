<script lang="ts">
  import { writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';
  import Marked from './marks/Marked.svelte';
  import { overruledIn, valueMarks } from './marks/reports.ts';
  import type { Reply } from './reply.ts';

  interface Props {
    reply: Reply | undefined;
    onlight: (pointer: string | undefined) => void;
  }

  const { reply, onlight }: Props = $props();

  const result = $derived(reply?.result);
  const isWhole = $derived(result?.finishReason === 'stop');
  /** Undefined until the text settles some of it. */
  const value = $derived(result && (isWhole || result.steered) ? result.value : reply?.partial);
  const text = $derived(value === undefined ? '' : writeExactJson(value, 2));
  const marks = $derived(
    result ? valueMarks(text, { ...result, overruled: overruledIn(result.overruled) }) : [],
  );
</script>

<div>
  <p>
    <strong>Value</strong>
    {#if value !== undefined}{isWhole
        ? result?.fields
          ? 'Parsed, with the model’s confidence'
          : 'Parsed'
        : result?.steered
          ? 'Parsed, but cut short'
          : 'Unfinished'}{/if}
  </p>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
  <section aria-label="Value" class={{ unfinished: !isWhole }} tabindex="0">
    <Marked {text} {marks} {onlight} />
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

  /* The confidences make a column of their own. */
  section :global(.bridle-mark:not(.overruled)::after) {
    float: right;
    clear: right;
    line-height: 21px;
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
