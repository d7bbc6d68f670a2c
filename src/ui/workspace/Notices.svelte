<script lang="ts">
  import Banner from '../controls/Banner.svelte';
  import Dialog from '../controls/Dialog.svelte';
  import Confirm from '../controls/Confirm.svelte';
  import { download } from './download.ts';
  import { toFile } from './file.ts';
  import { documentOf } from './library.ts';
  import type { WorkspaceStore } from './store.svelte.ts';

  const { store }: { store: WorkspaceStore } = $props();

  const { notice, view } = $derived(store);
  const full = $derived(view.fault instanceof DOMException && view.fault.name === 'QuotaExceededError');
  const unsaved = $derived(view.entries.filter(({ state }) => state === 'unsaved'));
  let toDelete: string | undefined = $state();
  let list: HTMLElement;

  /** The button is about to go, and would take the focus out of the playground. */
  function keepingFocus(action: () => void): void {
    list.focus();
    action();
  }
</script>

<div bind:this={list} aria-live="polite" tabindex="-1">
  {#if view.fault}
    <Banner
      tone="warning"
      text={full
        ? 'Not saved: the browser’s storage is full. Delete a workspace, or keep your work as a file.'
        : 'Not saved: the browser does not let this page store anything. Your work lasts until you close it.'}
    >
      {#each unsaved.length > 0 ? unsaved : [view.open] as entry (entry.id)}
        <button type="button" class="bridle-button small" onclick={() => download(toFile(documentOf(entry)))}>
          {entry === view.open ? 'Save as a file' : `Save “${entry.name}” as a file`}
        </button>
      {/each}
    </Banner>
  {/if}
  {#each view.unreadable as [id, { text, reason }] (id)}
    <Banner tone="warning" text="Set aside, untouched: a saved workspace {reason}">
      <button
        type="button"
        class="bridle-button small"
        onclick={() => download(new File([text], 'set-aside.bridle.json'))}
      >
        Download it
      </button>
      <button type="button" class="bridle-button small" onclick={() => (toDelete = id)}>Delete it…</button>
    </Banner>
  {/each}
  {#if notice}
    <Banner
      tone={notice.tone}
      text={notice.text}
      ondismiss={() => keepingFocus(() => (store.notice = undefined))}
    >
      {#if notice.undoes}
        <button type="button" class="bridle-button small" onclick={() => keepingFocus(() => store.undo())}>
          Undo that
        </button>
      {/if}
    </Banner>
  {/if}
</div>

<Dialog
  title="Delete what was set aside?"
  width={400}
  bind:open={() => !!toDelete, () => (toDelete = undefined)}
>
  <Confirm action="Delete" onconfirm={() => toDelete && store.remove(toDelete)}>
    This cannot be undone.
  </Confirm>
</Dialog>

<style>
  div {
    outline: none;
  }
</style>
