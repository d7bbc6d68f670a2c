<script lang="ts">
  import Message from '../controls/Message.svelte';
  import type { Renaming } from './gbnf/actions.ts';

  const { renaming, onclose }: { renaming: Renaming; onclose: () => void } = $props();

  const uid = $props.id();
  let newName = $derived(renaming.name);
  let refusal: string | undefined = $state();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    refusal = renaming.accept(newName.trim());
    if (!refusal) onclose();
  }

  function start(input: HTMLInputElement): void {
    input.focus();
    input.select();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<form onsubmit={submit} onkeydown={({ key }) => key === 'Escape' && onclose()}>
  <label for={uid}>New name</label>
  <input
    id={uid}
    class="bridle-field"
    bind:value={newName}
    autocomplete="off"
    autocapitalize="off"
    spellcheck="false"
    aria-invalid={refusal !== undefined}
    aria-describedby="{uid}-refusal"
    oninput={() => (refusal = undefined)}
    {@attach start}
  />
  <button class="bridle-button small">Rename</button>
  <button type="button" class="bridle-button small quiet" onclick={onclose}>Keep name</button>
  <span id="{uid}-refusal" aria-live="polite">
    {#if refusal}<Message text={refusal} />{/if}
  </span>
</form>

<style>
  form {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 8px;
    padding: 6px 16px;
    border-top: 1px solid var(--bridle-border);
    background: var(--bridle-chrome);
  }

  input {
    flex: 1;
    max-width: 200px;
    min-height: 24px;
    font: var(--bridle-code-font);
  }

  span {
    color: var(--bridle-error);
  }
</style>
