<script lang="ts">
  import Icon from '../controls/Icon.svelte';
  import type { WorkspaceStore } from './store.svelte.ts';

  const { store }: { store: WorkspaceStore } = $props();

  const { past, future } = $derived(store.view.open.history);
</script>

{#snippet button(action: 'undo' | 'redo', name: string, step?: { label?: string })}
  <button
    type="button"
    class="bridle-button quiet icon"
    data-repeats
    aria-label={name}
    aria-disabled={!step}
    title={step && `${name} ${step.label ?? 'the last edit'}`}
    onclick={() => step && store[action]()}
  >
    <Icon name={action} />
  </button>
{/snippet}

{@render button('undo', 'Undo', past.at(-1))}
{@render button('redo', 'Redo', future.at(-1))}
