<script lang="ts">
  import type { Step } from '../../../request/step.ts';
  import Follow from '../Follow.svelte';
  import { inFlow, quoted } from './spelling.ts';
  import { chunksOf, ORIGINS } from './steps.ts';

  interface Props {
    steps: Step[];
    selected: number | undefined;
    onselect: (index: number) => void;
  }

  const { steps, selected, onselect }: Props = $props();

  /** A long reply that arrives all at once is drawn over several frames. */
  const TOKENS_A_FRAME = 120;
  const uid = $props.id();
  let list: HTMLElement;
  let drawnCount = $state(TOKENS_A_FRAME);

  const drawn = $derived(steps.slice(0, Math.max(drawnCount, (selected ?? 0) + 1)));

  export function focus(): void {
    list.focus({ preventScroll: true });
  }

  function onkeydown(event: KeyboardEvent): void {
    const at = selected ?? -1;
    const moves: Record<string, number> = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      ArrowUp: at - 10,
      ArrowDown: at + 10,
      Home: 0,
      End: steps.length - 1,
    };
    if (!(event.key in moves) || event.altKey || event.metaKey) return;
    event.preventDefault();
    onselect(moves[event.key]);
  }

  function onclick({ target }: MouseEvent): void {
    const index = (target as HTMLElement).dataset.index;
    if (index !== undefined) onselect(Number(index));
  }

  $effect(() => {
    if (drawnCount >= steps.length) return;
    const next = drawnCount + TOKENS_A_FRAME;
    const frame = requestAnimationFrame(() => (drawnCount = next));
    return () => cancelAnimationFrame(frame);
  });

  // Set by hand, since an attribute bound in each of thousands of tokens makes every key press slow.
  const isSelectedDrawn = $derived(selected !== undefined && selected < drawn.length);
  $effect(() => {
    const option = isSelectedDrawn ? list.querySelector(`[data-index="${selected}"]`) : null;
    option?.setAttribute('aria-selected', 'true');
    option?.scrollIntoView({ block: 'nearest' });
    return () => option?.setAttribute('aria-selected', 'false');
  });
</script>

<Follow growing={selected === undefined && drawn}>
  <div
    bind:this={list}
    role="listbox"
    aria-label="Tokens"
    aria-orientation="horizontal"
    aria-activedescendant={isSelectedDrawn ? `${uid}-${selected}` : undefined}
    tabindex="0"
    {onkeydown}
    {onclick}
  >
    {#each chunksOf(drawn) as chunk (chunk.start)}
      <div role="presentation">
        {#each chunk.steps as step, offset (offset)}
          <span
            class="bridle-token {step.origin} {step.phase}"
            role="option"
            id="{uid}-{chunk.start + offset}"
            aria-label="{quoted(step)}, {ORIGINS[step.origin].name}"
            aria-selected="false"
            data-index={chunk.start + offset}
          >
            {inFlow(step)}
          </span>
        {/each}
      </div>
    {/each}
  </div>
</Follow>

<style>
  [role='listbox'] {
    flex: 1 0 auto;
    padding: 8px 13px;
    outline-offset: -2px;
    font: var(--bridle-code-font);
    line-height: 2;
  }

  [role='presentation'] {
    padding-inline: 3px;
    white-space: break-spaces;
    overflow-wrap: anywhere;
    content-visibility: auto;
    contain-intrinsic-block-size: auto 12lh;
  }

  span {
    scroll-margin: 8px;
    cursor: pointer;
  }

  span:hover {
    outline: 1px solid var(--bridle-muted);
  }

  span:global([aria-selected='true']) {
    position: relative;
    outline: 2px solid var(--bridle-text);
  }
</style>
