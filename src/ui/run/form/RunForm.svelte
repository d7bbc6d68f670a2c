<script lang="ts">
  import NumberField from '../../controls/NumberField.svelte';
  import type { Draft } from '../../workspace/workspace.ts';
  import type { RunSettings } from '../settings.ts';
  import { countFoldedChanges, MAIN_NUMBERS } from './fields.ts';
  import MoreSettings from './MoreSettings.svelte';

  interface Props {
    draft: Draft;
    settings: RunSettings;
    readonly: boolean;
    busy: boolean;
    runLabel: string;
    /** What ending the present work is called. */
    stopLabel: string;
    /** Whether Enter in a one-line field runs, as it does in most forms. */
    runsOnEnter: boolean;
    ondraft: (change: Partial<Draft>) => void;
    onsettings: (settings: RunSettings) => void;
    onrun: () => void;
    onstop: () => void;
  }

  const {
    draft,
    settings,
    readonly,
    busy,
    runLabel,
    stopLabel,
    runsOnEnter,
    ondraft,
    onsettings,
    onrun,
    onstop,
  }: Props = $props();

  const modifier = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl';
  let form: HTMLFormElement;
  let runButton: HTMLButtonElement;
  let isUnfolded = $state(false);

  const foldedChanges = $derived(countFoldedChanges(settings, draft.constraint.kind));

  /** Runs as the button does, so the settings are validated first. */
  export function submit(): void {
    form.requestSubmit();
  }

  export function focusRun(): void {
    runButton.focus();
  }

  function change(part: Partial<RunSettings>): void {
    onsettings({ ...settings, ...part });
  }

  function onkeydown(event: KeyboardEvent): void {
    const isInField = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    if (event.key === 'Enter' && isInField && !runsOnEnter) event.preventDefault();
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    onrun();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions (the keys are its fields') -->
<form bind:this={form} {onsubmit} {onkeydown}>
  <textarea
    class="bridle-field system"
    aria-label="System message"
    placeholder="System message (optional)"
    rows="1"
    {readonly}
    bind:value={() => draft.system, (system) => ondraft({ system })}></textarea>
  <textarea
    class="bridle-field"
    aria-label="Prompt"
    placeholder="Ask the model something"
    {readonly}
    bind:value={() => draft.prompt, (prompt) => ondraft({ prompt })}></textarea>
  <fieldset aria-label="Settings" disabled={readonly}>
    {#each MAIN_NUMBERS as { name, ...field } (name)}
      <NumberField {...field} bind:value={() => settings[name], (value) => change({ [name]: value })} />
    {/each}
  </fieldset>
  <!-- The buttons use aria-disabled, because a disabled one would drop the keyboard's focus. -->
  <div>
    <button
      bind:this={runButton}
      class="bridle-button primary"
      aria-disabled={busy}
      aria-keyshortcuts="Control+Enter Meta+Enter"
    >
      {runLabel} <kbd aria-hidden="true">{modifier} ↵</kbd>
    </button>
    <button class="bridle-button" type="button" aria-disabled={!busy} onclick={onstop}>{stopLabel}</button>
    <label title="Apply no constraint, to see what the model writes by itself">
      <input
        type="checkbox"
        disabled={readonly}
        bind:checked={() => settings.unconstrained, (unconstrained) => change({ unconstrained })}
      />
      Unconstrained
    </label>
    <button
      class="bridle-button quiet more"
      type="button"
      aria-expanded={isUnfolded}
      onclick={() => (isUnfolded = !isUnfolded)}
    >
      More settings{foldedChanges > 0 ? ` (${foldedChanges} set)` : ''}
    </button>
  </div>
  {#if isUnfolded}<MoreSettings {settings} kind={draft.constraint.kind} {readonly} onchange={change} />{/if}
</form>

<style>
  form {
    display: grid;
    flex: none;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 10px 16px;
  }

  textarea {
    field-sizing: content;
    min-height: 56px;
    max-height: 24vh;
    padding: 6px 10px;
    font-size: 14px;
    resize: vertical;
  }

  .system {
    min-height: 32px;
    max-height: 12vh;
    font-size: 13px;
  }

  fieldset {
    container: numbers / inline-size;
    display: flex;
    gap: 8px;
    min-width: 0;
    max-width: 680px;
    margin: 0;
    padding: 0;
    border: 0;
  }

  div,
  label {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px;
  }

  button {
    min-width: 76px;
  }

  .more {
    margin: 0 -10px 0 auto;
    color: var(--bridle-muted);
  }

  .more::after {
    content: '';
    display: inline-block;
    width: 6px;
    height: 6px;
    margin: 0 0 3px 8px;
    border: solid;
    border-width: 0 1.5px 1.5px 0;
    rotate: 45deg;
  }

  .more[aria-expanded='true']::after {
    margin-bottom: 0;
    rotate: 225deg;
  }

  label {
    margin-left: 8px;
    cursor: pointer;
  }

  input {
    margin: 0;
  }

  kbd {
    margin-left: 6px;
    font: inherit;
    font-size: 11px;
    font-weight: 400;
  }

  @container (width < 400px) {
    fieldset {
      display: grid;
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }

    label {
      margin-left: 0;
    }
  }

  @container (width < 640px) {
    kbd {
      display: none;
    }
  }
</style>
