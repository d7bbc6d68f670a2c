<script lang="ts">
  import Confirm from '../controls/Confirm.svelte';
  import Dialog from '../controls/Dialog.svelte';
  import type { MenuItem } from '../controls/menu-item.ts';
  import Menu from '../controls/Menu.svelte';
  import { openingWorkspace } from '../examples/opening.ts';
  import { MAX_NAME_LENGTH } from './document.ts';
  import { download } from './download.ts';
  import { toFile } from './file.ts';
  import { documentOf } from './library.ts';
  import { openFile } from './open.ts';
  import type { WorkspaceStore } from './store.svelte.ts';

  const { store }: { store: WorkspaceStore } = $props();

  const { open, entries } = $derived(store.view);
  let renaming = $state(false);
  let deleting = $state(false);
  let name = $state('');
  let picker: HTMLInputElement;

  const items: MenuItem[] = $derived([
    ...entries.map(({ id, name }) => ({
      label: name,
      checked: id === open.id,
      onselect: () => store.switchTo(id),
    })),
    { label: 'New', startsGroup: true, onselect: () => store.create('Untitled', openingWorkspace) },
    { label: 'Duplicate', onselect: () => store.create(`${open.name} copy`, store.workspace) },
    { label: 'Rename…', onselect: startRenaming },
    { label: 'Delete…', onselect: () => (deleting = true) },
    { label: 'Import a file…', startsGroup: true, onselect: () => picker.click() },
    { label: 'Save as a file', onselect: () => download(toFile(documentOf(open))) },
  ]);

  function startRenaming(): void {
    name = open.name;
    renaming = true;
  }

  async function importPicked(): Promise<void> {
    const file = picker.files?.[0];
    // Or picking the same file again would not count as a change.
    picker.value = '';
    if (file) await openFile(store, file);
  }
</script>

<Menu label="Workspace: {open.name}" {items}><b>{open.name}</b></Menu>
<input bind:this={picker} type="file" accept=".json" hidden onchange={importPicked} />

<Dialog title="Rename the workspace" width={400} bind:open={renaming}>
  <Confirm action="Rename" onconfirm={() => store.rename(name)}>
    <input
      class="bridle-field"
      aria-label="Name"
      required
      maxlength={MAX_NAME_LENGTH}
      bind:value={name}
      onfocus={({ currentTarget }) => currentTarget.select()}
    />
  </Confirm>
</Dialog>

<Dialog title="Delete “{open.name}”?" width={400} bind:open={deleting}>
  <Confirm action="Delete" onconfirm={() => store.remove(open.id)}>
    Its constraints, prompts and test strings go with it. This cannot be undone.
  </Confirm>
</Dialog>

<style>
  b {
    display: block;
    max-width: min(200px, 100cqw - 260px);
    overflow: hidden;
    font-weight: 500;
    text-overflow: ellipsis;
  }
</style>
