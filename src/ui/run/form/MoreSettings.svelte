<script lang="ts">
  import type { Kind } from '../../constraint.ts';
  import NumberField from '../../controls/NumberField.svelte';
  import { TOOL_CHOICES, WHEN_OVERRULED, type RunSettings } from '../settings.ts';
  import { foldedNumbersFor, OVERRULED_LABELS, switchesFor } from './fields.ts';
  import Triggers from './Triggers.svelte';

  interface Props {
    settings: RunSettings;
    kind: Kind;
    readonly: boolean;
    onchange: (change: Partial<RunSettings>) => void;
  }

  const { settings, kind, readonly, onchange }: Props = $props();

  const CHOICE_LABELS = { auto: 'Call or answer', required: 'Must call', none: 'Must answer' };
</script>

<fieldset aria-label="More settings" disabled={readonly}>
  <div class="switches">
    {#each switchesFor(kind) as { name, label, title } (name)}
      <label {title}>
        <input type="checkbox" bind:checked={() => settings[name], (value) => onchange({ [name]: value })} />
        {label}
      </label>
    {/each}
  </div>
  <div class="numbers">
    {#each foldedNumbersFor(settings) as { name, ...field } (name)}
      <NumberField {...field} bind:value={() => settings[name], (value) => onchange({ [name]: value })} />
    {/each}
  </div>
  <label
    title="What happens where no valid value is the one that the model meant. If the run goes on, the value is marked"
  >
    When overruled
    <select
      class="bridle-field"
      bind:value={() => settings.whenOverruled, (whenOverruled) => onchange({ whenOverruled })}
    >
      {#each WHEN_OVERRULED as choice (choice)}<option value={choice}>
          {OVERRULED_LABELS[choice]}
        </option>{/each}
    </select>
  </label>
  {#if kind === 'tools'}
    <label>
      Tool choice
      <select
        class="bridle-field"
        bind:value={() => settings.toolChoice, (toolChoice) => onchange({ toolChoice })}
      >
        {#each TOOL_CHOICES as choice (choice)}<option value={choice}>{CHOICE_LABELS[choice]}</option>{/each}
      </select>
    </label>
  {:else}
    <Triggers triggers={settings.triggers} onchange={(triggers) => onchange({ triggers })} />
  {/if}
</fieldset>

<style>
  fieldset {
    display: grid;
    gap: 12px;
    min-width: 0;
    margin: 4px 0 0;
    padding: 12px 0 0;
    border: 0;
    border-top: 1px solid var(--bridle-border);
  }

  .switches {
    display: flex;
    flex-wrap: wrap;
    gap: 6px 16px;
  }

  .numbers {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(106px, 1fr));
    gap: 8px;
  }

  label {
    display: flex;
    align-items: center;
    gap: 8px;
    cursor: pointer;
  }

  input {
    margin: 0;
  }
</style>
