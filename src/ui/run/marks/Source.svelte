<script lang="ts">
  import Marked from './Marked.svelte';
  import type { TextMark } from './pieces.ts';

  const { text, marks, lit }: { text: string; marks: TextMark[]; lit: string | undefined } = $props();

  let section: HTMLElement;

  // In a long source the quote may be out of sight. `scrollIntoView` would move the pane under the pointer too.
  function reveal(mark: HTMLElement | null): void {
    if (!mark) return;
    const { scrollTop, clientHeight } = section;
    const isInSight = mark.offsetTop >= scrollTop && mark.offsetTop + 20 <= scrollTop + clientHeight;
    if (!isInSight) section.scrollTop = mark.offsetTop - clientHeight / 3;
  }

  $effect(() => reveal(marks && section.querySelector('mark')));
  $effect(() => reveal(lit === undefined ? null : section.querySelector('.lit')));
</script>

<div>
  <p>Source</p>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
  <section bind:this={section} aria-label="Source" tabindex="0"><Marked {text} {marks} {lit} /></section>
</div>

<style>
  div {
    flex: none;
    border-top: 1px solid var(--bridle-border);
  }

  p {
    margin: 0;
    padding: 8px 16px 2px;
    color: var(--bridle-muted);
    font-size: 12px;
    font-weight: 600;
  }

  section {
    position: relative;
    max-height: 6.5lh;
    padding: 0 16px 10px;
    overflow: auto;
    outline-offset: -2px;
    line-height: 1.7;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
