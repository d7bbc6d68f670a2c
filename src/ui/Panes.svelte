<script lang="ts">
  import { tick, type Snippet } from 'svelte';
  import Splitter from './controls/Splitter.svelte';
  import Tabs from './controls/Tabs.svelte';

  type PaneId = 'constraint' | 'test' | 'generate';

  interface Props extends Record<PaneId, Snippet> {
    embedded: boolean;
    opensOn: PaneId;
  }

  const { constraint, test, generate, embedded, opensOn }: Props = $props();

  const TABS = [
    { id: 'constraint', label: 'Constraint' },
    { id: 'test', label: 'Test' },
    { id: 'generate', label: 'Generate' },
  ] as const;

  /** The one on show where there is room for only one. The others stay mounted, so a run goes on. */
  let shown: PaneId = $derived(opensOn);
  let across = $state(50);
  let down = $state(64);
  let tabs: HTMLElement;

  /** Where that hides the pane that has the focus, the focus goes to the tab. */
  export async function show(id: PaneId): Promise<void> {
    if (shown === id) return;
    const hadFocus = tabs.parentElement?.matches(':focus-within');
    shown = id;
    await tick();
    if (hadFocus) tabs.querySelector<HTMLElement>('[aria-selected=true]')?.focus();
  }
</script>

<svelte:element
  this={embedded ? 'div' : 'main'}
  class="panes"
  style:--across="{across}%"
  style:--down="{down}%"
>
  <div bind:this={tabs} class="tabs"><Tabs label="Steps" tabs={TABS} bind:selected={shown} /></div>
  <div class="left">
    <div part="constraint" class={['pane', { shown: shown === 'constraint' }]}>{@render constraint()}</div>
    <Splitter label="Height of the editor" orientation="horizontal" bind:percent={down} />
    <div part="test" class={['pane', { shown: shown === 'test' }]}>{@render test()}</div>
  </div>
  <Splitter label="Width of the editor" orientation="vertical" bind:percent={across} />
  <div part="generate" class={['pane', { shown: shown === 'generate' }]}>{@render generate()}</div>
</svelte:element>

<style>
  .panes,
  .left {
    display: grid;
    min-height: 0;
  }

  .panes {
    flex: 1;
    grid-template: minmax(0, 1fr) / var(--across) 1px minmax(0, 1fr);
  }

  .left {
    grid-template: var(--down) 0 minmax(0, 1fr) / minmax(0, 1fr);
  }

  .pane {
    position: relative;
    display: flex;
    flex-direction: column;
    overflow: auto;
    /* What takes the focus must not end up beneath a heading that stays in place. */
    scroll-padding-top: 40px;
  }

  .tabs {
    --bridle-tab-flex: 1;
    --bridle-tab-height: 38px;
    --bridle-tabs-inset: 0;

    display: none;
    border-top: 1px solid var(--bridle-border);
  }

  @container (width < 900px) {
    .panes {
      grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    }

    .tabs {
      display: block;
    }

    .left {
      display: contents;
    }

    .pane:not(.shown),
    .panes > :global([role='separator']),
    .left > :global([role='separator']) {
      display: none;
    }
  }
</style>
