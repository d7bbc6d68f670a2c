<script lang="ts" generics="Id extends string">
  import type { Snippet } from 'svelte';
  import { indexAfterKey } from './arrow-keys.ts';

  interface Props {
    tabs: readonly { id: Id; label: string }[];
    selected: Id;
    /** Names the set for screen readers. */
    label: string;
    /** The selected tab's panel. Leave it out to place the panel yourself. */
    children?: Snippet;
  }

  let { tabs, selected = $bindable(), label, children }: Props = $props();

  const uid = $props.id();
  const buttons: HTMLButtonElement[] = $state([]);

  function move(event: KeyboardEvent, from: number): void {
    const to = indexAfterKey(event.key, from, tabs.length, 'across');
    if (to === undefined) return;
    event.preventDefault();
    selected = tabs[to].id;
    buttons[to].focus();
  }
</script>

<div role="tablist" aria-label={label}>
  {#each tabs as tab, index (tab.id)}
    <button
      bind:this={buttons[index]}
      type="button"
      role="tab"
      id="{uid}-{tab.id}"
      aria-selected={tab.id === selected}
      aria-controls={children && `${uid}-panel`}
      tabindex={tab.id === selected ? 0 : -1}
      onclick={() => (selected = tab.id)}
      onkeydown={(event) => move(event, index)}
    >
      {tab.label}
    </button>
  {/each}
</div>
{#if children}
  <div role="tabpanel" id="{uid}-panel" aria-labelledby="{uid}-{selected}">{@render children()}</div>
{/if}

<style>
  [role='tablist'] {
    display: flex;
    flex: none;
    min-width: 0;
    padding-inline: var(--bridle-tabs-inset, 6px);
    overflow-x: auto;
    scrollbar-width: none;
  }

  button {
    flex: var(--bridle-tab-flex, none);
    height: var(--bridle-tab-height, 32px);
    padding: 0 10px;
    border: 0;
    outline-offset: -3px;
    background: none;
    color: var(--bridle-muted);
    font-size: 12px;
    font-weight: 500;
    white-space: nowrap;
    cursor: pointer;
  }

  button:hover {
    color: var(--bridle-text);
  }

  [aria-selected='true'] {
    box-shadow: inset 0 -2px var(--bridle-accent);
    color: var(--bridle-text);
  }

  @media (forced-colors: active) {
    [aria-selected='true'] {
      border-bottom: 2px solid;
    }
  }

  [role='tabpanel'] {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
</style>
