<script lang="ts">
  import { tick, untrack } from 'svelte';
  import type { Attachment } from 'svelte/attachments';
  import { SvelteSet } from 'svelte/reactivity';
  import type { Box, DiagramData } from '../../grammar/explain/diagram-types.ts';
  import type { Checker } from '../check/checker.ts';
  import type { Constraint, Span } from '../constraint.ts';
  import Message from '../controls/Message.svelte';
  import { LatestAnswer } from '../test-pane/latest-answer.svelte.ts';
  import { layOut } from './layout.ts';
  import { isLit } from './lighting.ts';
  import RuleDiagram from './RuleDiagram.svelte';
  import { moved, settled, type Stop } from './stops.ts';

  interface Props {
    constraint: Constraint;
    checker: Checker;
    highlight: readonly Span[];
    onselect: (span: Span) => void;
  }

  const { constraint, checker, highlight, onselect }: Props = $props();
  const hintId = $props.id();

  const TYPING_PAUSE_MS = 150;
  const PADDING = 16;

  const drawn = new LatestAnswer<DiagramData & { of: Constraint }>(TYPING_PAUSE_MS);
  /** Only rules near the visible part are drawn, so that hundreds cost little. */
  const nearby = new SvelteSet<number>();
  const sections: HTMLElement[] = $state([]);
  let scroller: HTMLElement;
  let width = $state(0);
  let wanted: Stop = $state.raw({ rule: 0, place: 0 });

  const data = $derived(drawn.value?.of.kind === constraint.kind ? drawn.value : undefined);
  const rules = $derived(data?.rules ?? []);
  /** Spans point into the text that was drawn, and mean nothing in another. */
  const isCurrent = $derived(data?.of.source === constraint.source);
  const drawings = $derived(rules.map(({ shape }) => layOut(shape, width - 2 * PADDING)));
  const boxCounts = $derived(drawings.map(({ boxes }) => boxes.length));
  const stop = $derived(settled(wanted, boxCounts));

  $effect(() => {
    const of = constraint;
    return drawn.ask(async () => ({ ...(await checker.call('diagram', of)), of }));
  });

  $effect(() => {
    const innermost = isCurrent ? highlight.slice(-1) : [];
    const index = untrack(() => drawings).findIndex(({ boxes }) =>
      boxes.some((box) => isLit(box, innermost)),
    );
    if (index >= 0) void tick().then(() => reveal(index, innermost));
  });

  /** Scrolls the diagram alone; `scrollIntoView` would move the page too. */
  function reveal(index: number, spans: Span[]): void {
    const [box, svg] = [
      drawings[index]?.boxes.find((one) => isLit(one, spans)),
      sections[index]?.querySelector('svg'),
    ];
    if (!box || !svg) return;
    const drawn = svg.getBoundingClientRect();
    const top =
      drawn.top - scroller.getBoundingClientRect().top + (box.y * drawn.width) / drawings[index].width;
    if (top < 0 || top + box.height > scroller.clientHeight)
      scroller.scrollTop += top - scroller.clientHeight / 2;
  }

  function watch(index: number): Attachment {
    return (section) => {
      const observer = new IntersectionObserver(
        (entries) => (entries.at(-1)?.isIntersecting ? nearby.add(index) : nearby.delete(index)),
        { root: scroller, rootMargin: '400px' },
      );
      observer.observe(section);
      return () => observer.disconnect();
    };
  }

  async function goTo(next: Stop): Promise<void> {
    wanted = next;
    await tick();
    sections[stop.rule].querySelector<HTMLElement | SVGElement>('[tabindex="0"]')?.focus();
  }

  async function pick(rule: number, box?: Box): Promise<void> {
    const { span } = box ?? rules[rule];
    if (span && isCurrent) onselect(span);
    if (box?.target === undefined || box.target >= rules.length) return;
    scroller.scrollTop = sections[box.target].offsetTop;
    await goTo({ rule: box.target, place: 0 });
  }

  function onkeydown(event: KeyboardEvent): void {
    const next = moved(stop, event.key, boxCounts);
    if (!next) return;
    event.preventDefault();
    void goTo(next);
  }
</script>

<div
  class="diagram"
  role="group"
  aria-label="Railroad diagram"
  aria-describedby={hintId}
  style:padding-inline="{PADDING}px"
  bind:this={scroller}
  bind:clientWidth={width}
>
  <span id={hintId} hidden>Arrow keys move between boxes and rules. Enter selects one in the source.</span>
  {#if drawn.failure}
    <p class="note">{data ? 'Not up to date.' : 'No diagram.'} <Message text={drawn.failure} /></p>
  {:else if !data}
    <p>Drawing…</p>
  {/if}
  {#each rules as { name }, index (index)}
    <div class="rule" bind:this={sections[index]} {@attach watch(index)}>
      <RuleDiagram
        {name}
        drawing={drawings[index]}
        isDrawn={nearby.has(index) || index === stop.rule}
        stop={index === stop.rule ? stop.place : undefined}
        highlight={isCurrent ? highlight : []}
        onfocus={(place) => (wanted = { rule: index, place })}
        onpick={(box) => pick(index, box)}
        {onkeydown}
      />
    </div>
  {/each}
  {#if data?.omitted}<p>{data.omitted.toLocaleString('en')} more rules are not drawn.</p>{/if}
</div>

<style>
  .diagram {
    position: relative;
    flex: 1;
    height: 100%;
    min-height: 0;
    max-height: 100vh;
    padding-bottom: 8px;
    overflow: auto;
    scrollbar-gutter: stable;
  }

  .rule {
    padding-top: 6px;
  }

  p {
    margin: 0;
    padding: 6px 0;
    color: var(--bridle-muted);
    font-size: 12px;
  }

  .note {
    position: sticky;
    top: 0;
    left: 0;
    background: var(--bridle-surface);
    color: var(--bridle-warning);
  }
</style>
