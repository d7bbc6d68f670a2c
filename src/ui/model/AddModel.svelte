<script lang="ts">
  import Mark from '../controls/Mark.svelte';
  import Message from '../controls/Message.svelte';
  import type { Models } from './models.svelte.ts';
  import { checkAddress, checkFolder } from './user-input.ts';

  const { models, disabled }: { models: Models; disabled: boolean } = $props();
  const uid = $props.id();

  let typed = $state('');
  let fault: string | undefined = $state();
  let chooser: HTMLInputElement;

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const checked = checkAddress(typed);
    fault = 'fault' in checked ? checked.fault : undefined;
    if ('fault' in checked) return;
    typed = '';
    await models.inventory.add(checked.id);
    if (!disabled) models.select(checked.id);
  }

  async function importFolder(): Promise<void> {
    const checked = checkFolder([...(chooser.files ?? [])]);
    // Otherwise choosing the same folder again would go unnoticed.
    chooser.value = '';
    fault = 'fault' in checked ? checked.fault : undefined;
    if (!('fault' in checked)) await models.importFolder(checked.id, checked.files);
  }
</script>

<form onsubmit={add}>
  <label for={uid}>Add your own</label>
  <div>
    <input
      id={uid}
      class="bridle-field"
      bind:value={typed}
      placeholder="Hugging Face id or URL"
      aria-describedby="{uid}-help"
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
      oninput={() => (fault = undefined)}
    />
    <button class="bridle-button">Add</button>
    <button
      type="button"
      class="bridle-button"
      disabled={disabled || models.inventory.space === 'none'}
      onclick={() => chooser.click()}
    >
      Choose a folder…
    </button>
    <input bind:this={chooser} type="file" webkitdirectory hidden onchange={importFolder} />
  </div>
  {#if fault}<p role="alert"><Mark tone="error" /><span><Message text={fault} /></span></p>{/if}
  <p id="{uid}-help" class="help">
    A Llama, Qwen2 or Qwen3 checkpoint in safetensors, as it is, or an MLC build. A folder is copied into this
    browser, and nothing is uploaded.
  </p>
</form>

<style>
  form {
    margin-top: 16px;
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
