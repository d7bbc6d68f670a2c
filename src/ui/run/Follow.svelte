<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    /** Changes whenever the content grows. */
    growing: unknown;
    children: Snippet;
  }

  const { growing, children }: Props = $props();

  let scroller: HTMLElement;
  let following = true;
  let lastTop = 0;
  let height = $state(0);

  // Follow the stream, unless the reader has scrolled up.
  function noteScroll(): void {
    const { scrollHeight, scrollTop, clientHeight } = scroller;
    if (scrollHeight - scrollTop - clientHeight < 24) following = true;
    else if (scrollTop < lastTop) following = false;
    lastTop = scrollTop;
  }

  $effect(() => {
    // A pane that is hidden has no height, and cannot scroll until it is shown.
    if (growing && height > 0 && following) scroller.scrollTop = scroller.scrollHeight;
  });
</script>

<div bind:this={scroller} bind:clientHeight={height} onscroll={noteScroll}>{@render children()}</div>

<style>
  div {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 68px;
    overflow: auto;
    /* A long answer scrolls, and never stretches the pane. */
    contain: size;
  }

  @container (width < 560px) {
    div {
      min-height: 104px;
    }
  }
</style>
