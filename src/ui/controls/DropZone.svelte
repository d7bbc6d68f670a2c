<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    /** What can be dropped, in words. */
    wanted: string;
    /** Files are still kept from the browser, which would leave the page to show them. */
    disabled?: boolean;
    onfiles: (files: File[]) => void;
    children: Snippet;
  }

  const { wanted, disabled = false, onfiles, children }: Props = $props();

  let isOver = $state(false);

  /** In the capture phase, or the editor would paste the file in at the pointer. */
  function takeFiles(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    isOver = event.type === 'dragover' && !disabled;
    if (event.type === 'drop' && !disabled) onfiles([...event.dataTransfer.files]);
  }
</script>

<!-- svelte-ignore a11y_no_static_element_interactions -->
<div ondragovercapture={takeFiles} ondropcapture={takeFiles} ondragleave={() => (isOver = false)}>
  {@render children()}
  {#if isOver}<p>Drop {wanted}</p>{/if}
</div>

<style>
  div {
    display: contents;
  }

  p {
    position: absolute;
    inset: 6px;
    z-index: 300;
    display: grid;
    place-items: center;
    margin: 0;
    padding: 16px;
    border: 2px dashed var(--bridle-accent);
    border-radius: 8px;
    background: color-mix(in srgb, var(--bridle-surface) 90%, transparent);
    font-size: 15px;
    font-weight: 600;
    text-align: center;
    pointer-events: none;
  }
</style>
