<script lang="ts">
  import { onMount } from 'svelte';
  import { catalogue } from '../../hub/catalogue.ts';
  import { hasHardwareGpu } from '../../hub/device.ts';
  import { formatBytes } from '../../hub/format-bytes.ts';
  import AddModel from './AddModel.svelte';
  import { describeGpu } from './choices.ts';
  import DeviceChoice from './DeviceChoice.svelte';
  import DeviceTest from './DeviceTest.svelte';
  import ModelRow from './ModelRow.svelte';
  import type { Models } from './models.svelte.ts';

  const { models, disabled }: { models: Models; disabled: boolean } = $props();
  const { device, space, own } = $derived(models.inventory);

  const group = $props.id();
  let list: HTMLElement;

  // What was added last comes first, right under the form that added it.
  const choices = $derived(
    [...own.toReversed(), ...catalogue.map(({ id }) => id)]
      .map((id) => models.describe(id))
      .sort((a, b) => Number(Boolean(a.obstacle)) - Number(Boolean(b.obstacle))),
  );

  // Another tab may have stored or deleted something.
  onMount(() => void models.inventory.refresh());
</script>

<p>
  Models run on this device, and none is downloaded until you ask.
  {#if device}
    {describeGpu(device)}
    {#if !hasHardwareGpu(device)}GGUF files and checkpoints run on the CPU, and writing and testing need no
      model.{/if}
  {/if}
</p>

<div>
  <DeviceChoice {models} {disabled} />
  <DeviceTest {disabled} />
</div>

<AddModel {models} {disabled} />

<ul bind:this={list} aria-label="Models" tabindex="-1">
  {#each choices as choice (choice.id)}
    <ModelRow {models} {choice} {group} {disabled} onleave={() => list.focus()} />
  {/each}
</ul>

<p>
  {#if space === 'none'}
    This browser lets the page store nothing. Run still works with the models that need no GPU, and downloads
    the model again on each visit.
  {:else if space}
    Storage: {formatBytes(space.usedBytes)} used, {formatBytes(space.freeBytes)} free by the browser's estimate.
    {space.persistent
      ? 'The browser keeps it until you delete it.'
      : 'The browser may clear it if the disk fills.'}
  {/if}
</p>

<style>
  p {
    margin: 0;
    color: var(--bridle-muted);
  }

  div {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 0 16px;
    margin-top: 8px;
  }

  ul {
    margin: 12px 0 8px;
    padding: 0;
    border: 1px solid var(--bridle-border);
    border-radius: 8px;
    outline: none;
    list-style: none;
  }
</style>
