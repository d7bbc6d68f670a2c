<script lang="ts">
  import type { Snippet } from 'svelte';
  import Icon from './Icon.svelte';

  interface Props {
    title: string;
    open: boolean;
    /** The most that it takes, in pixels. */
    width?: number;
    /** Rendered only while it is open. */
    children: Snippet;
  }

  let { title, open = $bindable(), width = 640, children }: Props = $props();

  const uid = $props.id();
  let dialog: HTMLDialogElement;

  $effect(() => {
    if (open) dialog.showModal();
    else dialog.close();
  });
</script>

<dialog
  bind:this={dialog}
  aria-labelledby={uid}
  closedby="any"
  style:width="{width}px"
  onclose={() => (open = dialog.open)}
>
  {#if open}
    <h2 id={uid}>{title}</h2>
    <div>{@render children()}</div>
    <!-- Last, so that the focus starts on the content. -->
    <button type="button" class="bridle-button quiet icon" aria-label="Close" onclick={() => dialog.close()}>
      <Icon name="close" />
    </button>
  {/if}
</dialog>

<style>
  dialog {
    max-width: calc(100vw - 24px);
    max-height: 84dvh;
    margin-top: 8dvh;
    padding: 0;
    border: 1px solid var(--bridle-border);
    border-radius: 10px;
    background: var(--bridle-surface);
    box-shadow: var(--bridle-shadow);
    color: var(--bridle-text);
    font: var(--bridle-font);
    white-space: normal;
  }

  dialog[open] {
    display: flex;
    flex-direction: column;
  }

  dialog::backdrop {
    background: #0b100f66;
  }

  h2 {
    margin: 0;
    padding: 14px 48px 8px 16px;
    font-size: 15px;
    font-weight: 600;
  }

  div {
    padding: 4px 16px 16px;
    overflow: auto;
  }

  button {
    position: absolute;
    top: 10px;
    right: 10px;
  }
</style>
