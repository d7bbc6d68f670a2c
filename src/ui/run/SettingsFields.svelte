<script lang="ts">
  import NumberField from '../controls/NumberField.svelte';
  import type { Settings } from './settings.ts';

  let { settings = $bindable() }: { settings: Settings } = $props();
</script>

<div role="group" aria-label="Settings">
  <NumberField
    label="Temperature"
    title="0 always takes the likeliest allowed token; higher values vary more"
    placeholder="default"
    min={0}
    step="any"
    bind:value={settings.temperature}
  />
  <NumberField
    label="Seed"
    title="The same seed and settings give the same text"
    placeholder="random"
    min={0}
    max={2 ** 32 - 1}
    bind:value={settings.seed}
  />
  <NumberField
    label="Max tokens"
    title="The answer is cut off after this many tokens"
    placeholder="no limit"
    min={1}
    bind:value={settings.maxTokens}
  />
  <NumberField
    label="Context size"
    title="Room for the question and the answer, in tokens. A change reloads the model"
    placeholder="default"
    min={2}
    bind:value={settings.contextSize}
  />
</div>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(4, minmax(0, 120px));
    gap: 8px;
  }
</style>
