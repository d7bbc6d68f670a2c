<script lang="ts">
  import Marked from './marks/Marked.svelte';
  import { stretchMarks } from './marks/reports.ts';
  import { EMPTY_REPLY } from './reply.ts';
  import type { Attempt } from './attempt.svelte.ts';
  import { textOf } from './tokens/steps.ts';

  interface Props {
    attempt: Attempt | undefined;
    label?: string;
    /** Shows calls as the model wrote them, in the text. */
    isRaw?: boolean;
  }

  const { attempt, label = 'Output', isRaw = false }: Props = $props();

  const reply = $derived(attempt?.reply ?? EMPTY_REPLY);
  const { reasoning, calls } = $derived(reply);
  const text = $derived(
    isRaw ? textOf(reply.steps.filter(({ phase }) => phase !== 'reasoning')) : reply.text,
  );
  const marks = $derived(reply.result && !isRaw ? stretchMarks(reply.result.overruled) : []);
  const phase = $derived(attempt?.state.phase);
  const hint = $derived.by(() => {
    if (text || calls.length > 0) return undefined;
    if (phase === 'finished') return 'The answer is empty.';
    return !phase || phase === 'checking' || phase === 'loading' ? 'The answer will appear here.' : undefined;
  });
</script>

{#if reasoning}
  <details open>
    <summary>Reasoning</summary>
    <p>{reasoning}</p>
  </details>
{/if}
<div>
  <!-- It holds the answer's text and nothing else. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
  <section part="output" aria-label={label} aria-busy={phase === 'generating'} tabindex="0">
    <Marked {text} {marks} />
  </section>
  {#if hint}<span>{hint}</span>{/if}
</div>

<style>
  div {
    display: grid;
    flex: var(--output-flex, 1 0 auto);
  }

  section,
  span {
    grid-area: 1 / 1;
    padding: var(--output-padding, 12px 16px);
  }

  section {
    outline-offset: -2px;
    font: var(--bridle-code-font);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  section[aria-busy='true']::after {
    content: '';
    margin-left: 1px;
    border-left: 2px solid var(--bridle-accent);
  }

  span {
    color: var(--bridle-muted);
    pointer-events: none;
  }

  details {
    margin: 12px 16px 0;
    padding-left: 10px;
    border-left: 2px solid var(--bridle-border);
    color: var(--bridle-muted);
  }

  summary {
    font-size: 12px;
    font-weight: 600;
    cursor: pointer;
  }

  p {
    margin: 4px 0 0;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
