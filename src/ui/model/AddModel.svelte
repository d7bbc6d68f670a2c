<script lang="ts">
  import Mark from '../controls/Mark.svelte';
  import Message from '../controls/Message.svelte';
  import type { Models } from './models.svelte.ts';
  import { pickGguf, type PickedModel } from './picked-gguf.ts';
  import { checkAddress, checkFolder } from './user-input.ts';

  const { models, disabled }: { models: Models; disabled: boolean } = $props();
  const uid = $props.id();

  let typed = $state('');
  let fault: string | undefined = $state();
  let fileChooser: HTMLInputElement;
  let folderChooser: HTMLInputElement;

  const cannotCopy = $derived(disabled || models.inventory.space === 'none');

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const checked = checkAddress(typed);
    fault = 'fault' in checked ? checked.fault : undefined;
    if ('fault' in checked) return;
    typed = '';
    await models.inventory.add(checked.id);
    if (!disabled) models.select(checked.id);
  }

  async function copy(chooser: HTMLInputElement, check: (files: File[]) => PickedModel): Promise<void> {
    const files = [...(chooser.files ?? [])];
    if (files.length === 0 && chooser === fileChooser) return;
    const checked = check(files);
    // Otherwise choosing the same again would go unnoticed.
    chooser.value = '';
    fault = 'fault' in checked ? checked.fault : undefined;
    if (!('fault' in checked)) await models.import(checked.picked, checked.files);
  }
</script>

<form onsubmit={add}>
  <label for={uid}>Add your own</label>
  <div>
    <input
      id={uid}
      class="bridle-field"
      bind:value={typed}
      placeholder="OWNER/REPO, OWNER/REPO:Q4_K_M or a URL"
      aria-describedby="{uid}-help"
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
      oninput={() => (fault = undefined)}
    />
    <button class="bridle-button">Add</button>
  </div>
  <div>
    <button type="button" class="bridle-button" disabled={cannotCopy} onclick={() => fileChooser.click()}>
      Choose a GGUF file…
    </button>
    <input bind:this={fileChooser} type="file" multiple hidden onchange={() => copy(fileChooser, pickGguf)} />
    <button type="button" class="bridle-button" disabled={cannotCopy} onclick={() => folderChooser.click()}>
      Choose a folder…
    </button>
    <input
      bind:this={folderChooser}
      type="file"
      webkitdirectory
      hidden
      onchange={() => copy(folderChooser, checkFolder)}
    />
  </div>
  {#if fault}<p role="alert"><Mark tone="error" /><span><Message text={fault} /></span></p>{/if}
  <p id="{uid}-help" class="help">
    A GGUF file (or drop one on the page), a checkpoint in safetensors or an MLC build. What you choose is
    copied into this browser, and nothing is uploaded.
  </p>
</form>

<style>
  form {
    margin-top: 10px;
  }

  label {
    font-weight: 600;
  }

  div {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    margin-top: 6px;
  }

  input {
    flex: 1 1 220px;
  }

  p {
    display: flex;
    gap: 6px;
    margin: 6px 0 0;
    overflow-wrap: anywhere;
  }

  .help {
    color: var(--bridle-muted);
    font-size: 12px;
  }
</style>
