<script lang="ts">
  interface Props {
    text: string;
    streaming: boolean;
    /** Shown while there is no text, from outside the region, which holds the model's text alone. */
    hint: string;
  }

  const { text, streaming, hint }: Props = $props();

  let region: HTMLElement;
  let following = true;

  // Follow the stream, unless the reader has scrolled up.
  function noteScroll(): void {
    following = region.scrollHeight - region.scrollTop - region.clientHeight < 24;
  }

  export function reveal(): void {
    region.scrollIntoView({ block: 'nearest' });
  }

  $effect(() => {
    if (!text) following = true;
    else if (following) region.scrollTop = region.scrollHeight;
  });
</script>

<div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
  <section aria-label="Output" aria-busy={streaming} tabindex="0" bind:this={region} onscroll={noteScroll}>
    {text}
  </section>
  {#if !text && !streaming}<p>{hint}</p>{/if}
</div>

<style>
  div {
    position: relative;
    flex: 1;
    min-height: 140px;
  }

  section,
  p {
    position: absolute;
    inset: 0;
    margin: 0;
    padding: 12px 16px;
  }

  section {
    overflow: auto;
    outline-offset: -2px;
    font: var(--bridle-code-font);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  section[aria-busy='true']::after {
    content: '';
    margin-left: 1px;
    border-left: 2px solid var(--bridle-accent);
  }

  p {
    color: var(--bridle-muted);
    pointer-events: none;
  }
</style>
