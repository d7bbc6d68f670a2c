<script lang="ts">
  import type { ModelInfo } from '../../engine/index.ts';
  import { pickedOf } from '../../hub/store/picked-copies.ts';
  import Dialog from '../controls/Dialog.svelte';
  import ShortLabel from '../controls/ShortLabel.svelte';
  import type { Models } from './models.svelte.ts';

  const { models, disabled = false }: { models: Models; disabled?: boolean } = $props();
  const { choices, selected, loaded, progress } = $derived(models);
  const id = $props.id();

  const DEVICE_NAMES: Record<ModelInfo['device'], string> = { webgpu: 'GPU', wasm: 'CPU', native: 'CPU' };
  const STORED_NOTES = { whole: ' · stored', partly: ' · partial', none: '' };

  let managing = $state(false);

  const summary = $derived.by(() => {
    if (loaded) return `Loaded on ${DEVICE_NAMES[loaded.device]}`;
    if (!progress?.totalBytes) return 'Not loaded';
    return `${pickedOf(selected ?? '') ? 'Copying' : 'Downloading'} ${Math.floor((100 * progress.loadedBytes) / progress.totalBytes)}%`;
  });
</script>

<div>
  <label for={id}>Model</label>
  <select
    {id}
    class="bridle-field"
    value={selected}
    {disabled}
    onchange={({ currentTarget }) => models.select(currentTarget.value)}
  >
    {#each choices as choice (choice.id)}
      <option value={choice.id}>{choice.label}{STORED_NOTES[choice.stored?.state ?? 'none']}</option>
    {/each}
  </select>
  <button
    type="button"
    class="bridle-button quiet"
    aria-label="Manage models"
    aria-haspopup="dialog"
    onclick={() => (managing = true)}
  >
    <ShortLabel icon="sliders" text="Manage" />
  </button>
  <span class={['summary', { loaded }]}>{summary}</span>
</div>

<Dialog title="Models" bind:open={managing}>
  {#await import('./ModelManager.svelte') then { default: ModelManager }}
    <ModelManager {models} {disabled} />
  {:catch}
    <p role="alert">This part of the page could not be fetched. Check the connection, then reload.</p>
  {/await}
</Dialog>

<style>
  div {
    position: relative;
    display: flex;
    align-items: center;
    gap: 6px;
    min-width: 0;
    color: var(--bridle-muted);
    white-space: nowrap;
  }

  select {
    width: 285px;
    color: var(--bridle-text);
    text-overflow: ellipsis;
  }

  .summary {
    min-width: 16ch;
    font-size: 12px;
  }

  .summary::before {
    content: '';
    display: inline-block;
    width: 7px;
    height: 7px;
    margin-right: 6px;
    border-radius: 50%;
    background: var(--bridle-control-border);
  }

  .loaded::before {
    background: var(--bridle-ok);
  }

  @container (width < 640px) {
    .summary {
      display: none;
    }

    label {
      position: absolute;
      clip-path: inset(50%);
      pointer-events: none;
    }
  }
</style>
