<script lang="ts">
  import type { Settings } from './settings.ts';
  import SettingsFields from './SettingsFields.svelte';

  interface Props {
    prompt: string;
    settings: Settings;
    busy: boolean;
    /** What ending the present work is called. */
    stopLabel: string;
    onrun: () => void;
    onstop: () => void;
  }

  let { prompt = $bindable(), settings = $bindable(), busy, stopLabel, onrun, onstop }: Props = $props();

  const modifier = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl';
  let form: HTMLFormElement;
  let runButton: HTMLButtonElement;

  /** Runs as the button does, so the settings are validated first. */
  export function submit(): void {
    form.requestSubmit();
  }

  export function focusRun(): void {
    runButton.focus();
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    onrun();
  }
</script>

<form bind:this={form} {onsubmit}>
  <textarea class="bridle-field" aria-label="Prompt" placeholder="Ask the model something" bind:value={prompt}
  ></textarea>
  <SettingsFields bind:settings />
  <!-- The buttons use aria-disabled, because a disabled one would drop the keyboard's focus. -->
  <div>
    <button
      bind:this={runButton}
      class="bridle-button primary"
      aria-disabled={busy}
      aria-keyshortcuts="Control+Enter Meta+Enter"
    >
      Run <kbd aria-hidden="true">{modifier} ↵</kbd>
    </button>
    <button class="bridle-button" type="button" aria-disabled={!busy} onclick={onstop}>{stopLabel}</button>
    <label title="Run without the grammar, to see what the model writes by itself">
      <input type="checkbox" bind:checked={settings.unconstrained} />
      Unconstrained
    </label>
  </div>
</form>

<style>
  form {
    display: grid;
    flex: none;
    gap: 12px;
    padding: 12px 16px 16px;
  }

  textarea {
    height: 104px;
    min-height: 56px;
    max-height: 40vh;
    padding: 8px 10px;
    font-size: 14px;
    resize: vertical;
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
    opacity: 0.85;
  }

  @container (width < 640px) {
    kbd {
      display: none;
    }
  }
</style>
