<script lang="ts">
  import type { Snippet } from 'svelte';
  import Mark from '../../controls/Mark.svelte';
  import type { Tone } from '../../controls/tone.ts';
  import Marked from '../marks/Marked.svelte';
  import { valueMarks, type Reports } from '../marks/reports.ts';

  interface Props {
    name: string;
    argumentsText: string;
    reports: Reports;
    tone: Tone;
    /** How the call stands. */
    note: string;
    children?: Snippet;
  }

  const { name, argumentsText, reports, tone, note, children }: Props = $props();
</script>

<div class="card {tone}" role="group" aria-label="Call of {name}">
  <p><strong>{name}</strong> <span><Mark {tone} /> {note}</span></p>
  <code><Marked text={argumentsText} marks={valueMarks(argumentsText, reports)} /></code>
  {@render children?.()}
</div>

<style>
  .card {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    margin: 4px 16px;
    padding: 8px 12px 10px;
    border: 1px solid var(--bridle-border);
    border-radius: 8px;
    background: var(--bridle-chrome);
  }

  .warning {
    border: 1px dashed var(--bridle-warning);
  }

  p,
  span {
    display: flex;
    gap: 0 6px;
    margin: 0;
  }

  p {
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
  }

  span {
    color: var(--bridle-muted);
    font-size: 12px;
  }

  strong,
  code {
    font: var(--bridle-code-font);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  strong {
    font-weight: 700;
  }
</style>
