<script lang="ts">
  import type { ModelInfo } from '../../engine/index.ts';
  import type { Models } from './models.svelte.ts';

  const { models, disabled = false }: { models: Models; disabled?: boolean } = $props();
  const { choices, selected, loaded } = $derived(models);
  const id = $props.id();

  const DEVICE_NAMES: Record<ModelInfo['device'], string> = { webgpu: 'GPU', wasm: 'CPU', native: 'CPU' };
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
      <option value={choice.id}>{choice.label}</option>
    {/each}
  </select>
  <span class={{ loaded }}>{loaded ? `Loaded on ${DEVICE_NAMES[loaded.device]}` : 'Not loaded'}</span>
</div>

<style>
  div {
    position: relative;
    display: flex;
    align-items: center;
    gap: 10px;
    min-width: 0;
    color: var(--bridle-muted);
    white-space: nowrap;
  }

  select {
    width: 310px;
    color: var(--bridle-text);
    text-overflow: ellipsis;
  }

  span {
    min-width: 14ch;
    font-size: 12px;
  }

  span::before {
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
    span {
      display: none;
    }
  }
</style>
