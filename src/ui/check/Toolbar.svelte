<script lang="ts">
  import { TOOL_FORMAT_NAMES, type ToolFormatName } from '../../grammar/frontends/tools/formats/index.ts';
  import type { Constraint } from '../constraint.ts';
  import Menu from '../controls/Menu.svelte';
  import { GBNF_COMMANDS, spellKey, type CommandName } from '../editor/commands.ts';

  interface Props {
    constraint: Constraint;
    readonly: boolean;
    onchange: (constraint: Constraint) => void;
    oncommand: (name: CommandName) => void;
    onfile: (file: File) => void;
  }

  const { constraint, readonly, onchange, oncommand, onfile }: Props = $props();

  const commands = Object.entries(GBNF_COMMANDS).map(([name, { label, key }]) => ({
    label,
    hint: spellKey(key),
    onselect: () => oncommand(name as CommandName),
  }));
  const kind = $derived(constraint.kind);
  let picker: HTMLInputElement;

  function pick(): void {
    const file = picker.files?.[0];
    // Or picking the same file again would go unnoticed.
    picker.value = '';
    if (file) onfile(file);
  }
</script>

{#snippet flag(name: 'writesYaml' | 'ignoresUnsupported', label: string, title: string)}
  <label {title}>
    <input
      type="checkbox"
      checked={constraint[name] ?? false}
      disabled={readonly}
      onchange={({ currentTarget }) => onchange({ ...constraint, [name]: currentTarget.checked })}
    />
    {label}
  </label>
{/snippet}

<div class="toolbar">
  <div class="options">
    {#if kind === 'gbnf'}
      <Menu label="Commands" items={commands} look="quiet small" />
      {#if !readonly}
        <button
          type="button"
          class="bridle-button quiet small"
          title={spellKey(GBNF_COMMANDS.format.key)}
          onclick={() => oncommand('format')}
        >
          Format
        </button>
      {/if}
    {:else if kind === 'regex'}
      <span>Matches the whole answer. Flags go first, as in (?i).</span>
    {:else if kind === 'lark'}
      <span>As OpenAI and llguidance read it, from the rule start.</span>
    {:else}
      {#if kind === 'schema'}
        {@render flag('writesYaml', 'Answer in YAML', 'The model writes the value as YAML, not JSON')}
      {:else}
        <label title="How a call is written. With the model’s own, tests, diagram and GBNF use json.">
          Call format
          <select
            class="bridle-field"
            value={constraint.toolFormat ?? ''}
            disabled={readonly}
            onchange={({ currentTarget: { value } }) =>
              onchange({ ...constraint, toolFormat: (value || undefined) as ToolFormatName | undefined })}
          >
            <option value="">The model’s own (json in tests)</option>
            {#each TOOL_FORMAT_NAMES.toSorted() as name (name)}<option>{name}</option>{/each}
          </select>
        </label>
      {/if}
      {@render flag(
        'ignoresUnsupported',
        'Ignore what cannot be enforced',
        'Such keywords become warnings, and the answer may break them',
      )}
    {/if}
  </div>
  <input bind:this={picker} type="file" hidden onchange={pick} />
  {#if !readonly}
    <button
      type="button"
      class="bridle-button quiet small"
      title="Or drop a file here"
      onclick={() => picker.click()}
    >
      Open file
    </button>
  {/if}
</div>

<style>
  .toolbar {
    display: flex;
    flex: none;
    align-items: start;
    padding: 3px 8px;
    border-bottom: 1px solid var(--bridle-border);
    color: var(--bridle-muted);
    font-size: 12px;
  }

  .options {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    min-width: 0;
  }

  label,
  span {
    display: flex;
    align-items: center;
    gap: 6px;
    max-width: 100%;
    min-height: 24px;
    padding: 0 8px;
  }

  label {
    white-space: nowrap;
    cursor: pointer;
  }

  input {
    margin: 0;
  }

  select {
    min-height: 24px;
    padding: 0 2px;
  }
</style>
