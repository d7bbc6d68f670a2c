<script lang="ts">
  import type { Box } from '../../grammar/explain/diagram-types.ts';
  import type { Span } from '../constraint.ts';
  import { LINE_HEIGHT, type Drawing, type PlacedBox } from './layout.ts';
  import { isLit } from './lighting.ts';

  interface Props {
    name: string;
    drawing: Drawing;
    /** Otherwise it only takes up its room. */
    isDrawn: boolean;
    /** If the diagram's one tab stop is here: 0 for the name, and from 1 for the boxes. */
    stop: number | undefined;
    highlight: readonly Span[];
    onfocus: (stop: number) => void;
    /** With no box for the name. */
    onpick: (box?: Box) => void;
    onkeydown: (event: KeyboardEvent) => void;
  }

  const { name, drawing, isDrawn, stop, highlight, onfocus, onpick, onkeydown }: Props = $props();

  const MOST_CONTEXT = 4;

  function nameOf({ kind, label, context }: PlacedBox): string {
    return [kind === 'rule' ? `rule ${label}` : label, ...context.slice(0, MOST_CONTEXT)].join(', ');
  }

  function onBoxKey(event: KeyboardEvent, box: Box): void {
    if (event.key !== 'Enter' && event.key !== ' ') return onkeydown(event);
    event.preventDefault();
    onpick(box);
  }
</script>

<h3>
  <button tabindex={stop === 0 ? 0 : -1} onfocus={() => onfocus(0)} onclick={() => onpick()} {onkeydown}>
    {name}
  </button>
</h3>
<svg
  width={drawing.width}
  viewBox="0 0 {drawing.width} {drawing.height}"
  role="group"
  aria-label="Diagram of {name}"
>
  {#if isDrawn}
    <g aria-hidden="true">
      {#each drawing.frames as frame, index (index)}<rect class="frame" {...frame} rx="6" />{/each}
      <path d={drawing.tracks.join('')} />
      {#each drawing.captions as { x, y, text }, index (index)}<text class="caption" {x} {y}>
          {text}
        </text>{/each}
    </g>
    {#each drawing.boxes as box, index (index)}
      {const { kind, lines, x, y, width, height } = $derived(box)}
      <g
        class="box {kind}"
        role="button"
        tabindex={stop === index + 1 ? 0 : -1}
        aria-label={nameOf(box)}
        aria-current={isLit(box, highlight) || undefined}
        onfocus={() => onfocus(index + 1)}
        onclick={() => onpick(box)}
        onkeydown={(event) => onBoxKey(event, box)}
      >
        <rect {x} {y} {width} {height} rx={kind === 'text' ? 12 : kind === 'rule' ? 1 : 6} />
        {#each lines as line, row (row)}<text x={x + width / 2} y={y + (row + 1) * LINE_HEIGHT}>
            {line}
          </text>{/each}
      </g>
    {/each}
  {/if}
</svg>

<style>
  h3 {
    margin: 0;
    font: var(--bridle-code-font);
    font-size: 12px;
    font-weight: 600;
  }

  button {
    min-width: 24px;
    min-height: 24px;
    padding: 0;
    border: 0;
    background: none;
    text-align: left;
    overflow-wrap: anywhere;
    cursor: pointer;
  }

  button:hover {
    text-decoration: underline;
  }

  svg {
    display: block;
    /* What is nested too deeply to wrap is drawn smaller. */
    max-width: 100%;
    overflow: visible;
    font: var(--bridle-code-font);
    font-size: 12px;
    text-anchor: middle;
  }

  path,
  .frame {
    fill: none;
    stroke: var(--bridle-muted);
    stroke-width: 1.2;
  }

  .frame {
    stroke: var(--bridle-control-border);
    stroke-dasharray: 3 3;
  }

  text {
    fill: currentColor;
    white-space: pre;
  }

  .caption {
    color: var(--bridle-muted);
    font: var(--bridle-font);
    font-size: 11px;
  }

  .box {
    outline-offset: 2px;
    cursor: pointer;
  }

  .box rect {
    fill: color-mix(in srgb, currentColor 6%, var(--bridle-surface));
    stroke: color-mix(in srgb, currentColor 55%, var(--bridle-surface));
  }

  .box:hover rect {
    stroke: currentColor;
  }

  .text {
    color: var(--bridle-syntax-literal);
  }

  .set {
    color: var(--bridle-syntax-class);
  }

  .note {
    color: var(--bridle-muted);
    stroke-dasharray: 3 2;
  }

  .box[aria-current] {
    color: var(--bridle-on-accent);
    font-weight: 600;
  }

  .box[aria-current] rect {
    fill: var(--bridle-accent);
    stroke: var(--bridle-accent);
    stroke-width: 2;
  }
</style>
