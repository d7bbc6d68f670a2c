<script lang="ts">
  import type { Snippet } from 'svelte';
  import { indexAfterKey } from './arrow-keys.ts';
  import Icon from './Icon.svelte';
  import type { MenuItem } from './menu-item.ts';

  interface Props {
    /** The button's name, and its text unless `children` gives one. */
    label: string;
    items: MenuItem[];
    /** Classes beside `bridle-button`. */
    look?: string;
    children?: Snippet;
  }

  const { label, items, look = 'quiet', children }: Props = $props();

  const MARGIN_PX = 8;
  const uid = $props.id();
  const rows: HTMLButtonElement[] = $state([]);
  let button: HTMLButtonElement;
  let menu: HTMLElement;
  let open = $state(false);

  function onToggle(event: ToggleEvent): void {
    open = event.newState === 'open';
    if (!open) return;
    const { left, top, bottom } = button.getBoundingClientRect();
    menu.style.left = `${Math.max(MARGIN_PX, Math.min(left, innerWidth - menu.offsetWidth - MARGIN_PX))}px`;
    const below = innerHeight - bottom;
    const upwards = below < menu.scrollHeight + 2 * MARGIN_PX && top > below;
    menu.style.maxHeight = `${(upwards ? top : below) - 2 * MARGIN_PX}px`;
    menu.style.top = `${upwards ? top - menu.offsetHeight - 4 : bottom + 4}px`;
    rows[0]?.focus();
  }

  function openOnArrow(event: KeyboardEvent): void {
    if (event.key !== 'ArrowDown') return;
    event.preventDefault();
    menu.showPopover();
  }

  function move(event: KeyboardEvent, from: number): void {
    if (event.key === 'Tab') return close();
    const to = indexAfterKey(event.key, from, items.length, 'down');
    if (to === undefined) return;
    event.preventDefault();
    rows[to].focus();
  }

  function close(): void {
    menu.hidePopover();
    button.focus();
  }
</script>

<button
  bind:this={button}
  type="button"
  class="bridle-button opener {look}"
  aria-label={label}
  aria-haspopup="menu"
  aria-expanded={open}
  popovertarget={uid}
  onkeydown={openOnArrow}
>
  <span>
    {#if children}{@render children()}{:else}{label}{/if}
  </span>
  <Icon name="down" />
</button>
<div bind:this={menu} id={uid} class={{ open }} popover role="menu" aria-label={label} ontoggle={onToggle}>
  {#each items as item, index (index)}
    {#if item.startsGroup}<hr />{/if}
    <button
      bind:this={rows[index]}
      type="button"
      role={item.checked === undefined ? 'menuitem' : 'menuitemradio'}
      aria-checked={item.checked}
      tabindex={index === 0 ? 0 : -1}
      onkeydown={(event) => move(event, index)}
      onclick={() => {
        close();
        item.onselect();
      }}
    >
      <span>{item.label}</span>
      {#if item.checked}<Icon name="tick" />{/if}
      {#if item.hint}<small>{item.hint}</small>{/if}
    </button>
  {/each}
</div>

<style>
  .opener {
    display: inline-flex;
    align-items: center;
    gap: 4px;
    min-width: 0;
    padding-inline: 10px 6px;
  }

  span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  [popover] {
    inset: 0 auto auto 0;
    min-width: 200px;
    max-width: min(380px, 100vw - 16px);
    margin: 0;
    padding: 4px;
    border: 1px solid var(--bridle-border);
    border-radius: 8px;
    background: var(--bridle-surface);
    box-shadow: var(--bridle-shadow);
    color: var(--bridle-text);
  }

  /* Not yet placed. */
  [popover]:not(.open) {
    opacity: 0;
  }

  [popover] button {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    width: 100%;
    padding: 5px 10px;
    border: 0;
    border-radius: 5px;
    outline-offset: -2px;
    background: none;
    text-align: start;
    cursor: pointer;
  }

  [popover] button:is(:hover, :focus-visible) {
    background: var(--bridle-hover);
  }

  small {
    grid-column: 1 / -1;
    color: var(--bridle-muted);
    font-size: 12px;
  }

  hr {
    margin: 4px -4px;
    border: 0;
    border-top: 1px solid var(--bridle-border);
  }
</style>
