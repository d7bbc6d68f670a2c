<script lang="ts">
  import { tick } from 'svelte';
  import { TRIGGER_TYPES, type TriggerSetting } from '../settings.ts';

  interface Props {
    triggers: TriggerSetting[];
    onchange: (triggers: TriggerSetting[]) => void;
  }

  const { triggers, onchange }: Props = $props();

  const TYPE_LABELS = { word: 'Word', pattern: 'Pattern', pattern_full: 'Whole pattern', token: 'Token' };
  const inputs: HTMLInputElement[] = $state([]);
  let addButton: HTMLButtonElement;

  function edit(index: number, change: Partial<TriggerSetting>): void {
    onchange(triggers.with(index, { ...triggers[index], ...change }));
  }

  async function add(): Promise<void> {
    onchange([...triggers, { type: 'word', value: '' }]);
    await tick();
    inputs[triggers.length - 1]?.focus();
  }

  function remove(index: number): void {
    addButton.focus();
    onchange(triggers.toSpliced(index, 1));
  }
</script>

<div class="triggers" role="group" aria-label="Triggers">
  {#each triggers as trigger, index (index)}
    <div>
      <select
        class="bridle-field"
        aria-label="Type of trigger {index + 1}"
        bind:value={() => trigger.type, (type) => edit(index, { type })}
      >
        {#each TRIGGER_TYPES as type (type)}<option value={type}>{TYPE_LABELS[type]}</option>{/each}
      </select>
      <input
        bind:this={inputs[index]}
        class="bridle-field"
        aria-label="Trigger {index + 1}"
        placeholder="<answer>"
        spellcheck="false"
        autocapitalize="off"
        bind:value={() => trigger.value, (value) => edit(index, { value })}
      />
      <button
        class="bridle-button quiet small"
        type="button"
        aria-label="Remove trigger {index + 1}"
        onclick={() => remove(index)}
      >
        Remove
      </button>
    </div>
  {/each}
  <div>
    <button bind:this={addButton} class="bridle-button small" type="button" onclick={add}>Add trigger</button>
    <span>The model writes freely until a trigger. The constraint holds from the trigger's own text on.</span>
  </div>
</div>

<style>
  div {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  .triggers {
    flex-direction: column;
    align-items: stretch;
    min-width: 0;
  }

  input {
    flex: 1;
    font: var(--bridle-code-font);
  }

  span {
    color: var(--bridle-muted);
    font-size: 12px;
  }
</style>
