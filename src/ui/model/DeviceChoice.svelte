<script lang="ts">
  import type { Models } from './models.svelte.ts';

  const { models, disabled }: { models: Models; disabled: boolean } = $props();
  const uid = $props.id();

  const DEVICES = [
    { device: undefined, label: 'Automatic' },
    { device: 'webgpu', label: 'GPU' },
    { device: 'wasm', label: 'CPU' },
  ] as const;
</script>

<div role="radiogroup" aria-labelledby={uid}>
  <b id={uid}>Run on</b>
  {#each DEVICES as { device, label } (label)}
    <label>
      <input
        type="radio"
        name={uid}
        checked={device === models.device}
        disabled={disabled || (device === 'webgpu' && !models.inventory.device?.gpu)}
        onchange={() => models.selectDevice(device)}
      />
      {label}
    </label>
  {/each}
</div>

<style>
  div,
  label {
    display: flex;
    align-items: center;
    gap: 0 14px;
  }

  div {
    flex-wrap: wrap;
  }

  label {
    gap: 5px;
    min-height: 26px;
  }

  label:has(:disabled) {
    color: var(--bridle-muted);
  }

  b {
    font-weight: 600;
  }

  input {
    margin: 0;
  }
</style>
