<script lang="ts">
  import type { Diagnostic } from '../../grammar/index.ts';
  import Mark from '../controls/Mark.svelte';
  import Message from '../controls/Message.svelte';
  import PaneHeading from '../controls/PaneHeading.svelte';
  import { countOf } from '../format.ts';

  interface Props {
    /** Undefined until the first check ends. */
    diagnostics: Diagnostic[] | undefined;
    /** The text has changed, and its check has not ended. */
    stale: boolean;
    onselect: (diagnostic: Diagnostic) => void;
  }

  const { diagnostics, stale, onselect }: Props = $props();

  // A pasted novel has thousands of faults, and a row for each would block typing.
  const MOST_ROWS = 100;
  const SEVERITIES = [
    { severity: 'error', noun: 'error' },
    { severity: 'warning', noun: 'warning' },
    { severity: 'info', noun: 'note' },
  ];

  const groups = $derived(
    SEVERITIES.map(({ severity, noun }) => ({
      noun,
      members: diagnostics?.filter((diagnostic) => diagnostic.severity === severity) ?? [],
    })).filter(({ members }) => members.length > 0),
  );
  const rows = $derived(groups.flatMap(({ members }) => members));
  const summary = $derived(groups.map(({ noun, members }) => countOf(members.length, noun)).join(', '));
</script>

<PaneHeading title="Problems"><span aria-live="polite">{summary}</span></PaneHeading>
<section aria-label="Problems" aria-busy={stale}>
  {#if !diagnostics}
    <p><Mark tone="busy" />Checking…</p>
  {:else if rows.length === 0}
    <p><Mark tone="ok" />No problems</p>
  {:else}
    <ul>
      {#each rows.slice(0, MOST_ROWS) as diagnostic, index (index)}
        <li>
          <button type="button" onclick={() => onselect(diagnostic)}>
            <Mark tone={diagnostic.severity} />
            <span class="bridle-unseen">{diagnostic.severity}:</span>
            <span class="message"><Message text={diagnostic.message} /></span>
            <span class="place">{diagnostic.line}:{diagnostic.column}</span>
          </button>
        </li>
      {/each}
    </ul>
    {#if rows.length > MOST_ROWS}<p>and {rows.length - MOST_ROWS} more</p>{/if}
  {/if}
</section>

<style>
  section {
    flex: none;
    height: clamp(100px, 24vh, 240px);
    padding: 6px 0;
    overflow: auto;
  }

  /* Late, so that the list does not flicker with each quick check. */
  section[aria-busy='true'] {
    opacity: 0.45;
    transition: opacity 0.2s 0.4s;
  }

  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }

  p,
  button {
    position: relative;
    display: flex;
    gap: 8px;
    width: 100%;
    margin: 0;
    padding: 5px 16px;
  }

  button {
    border: 0;
    background: none;
    text-align: start;
    outline-offset: -2px;
    cursor: pointer;
  }

  button:hover {
    background: var(--bridle-hover);
  }

  .message {
    flex: 1;
    overflow-wrap: anywhere;
  }

  p,
  .place {
    color: var(--bridle-muted);
    font-variant-numeric: tabular-nums;
  }

  @container (width < 860px) {
    section {
      height: auto;
      max-height: 160px;
    }
  }
</style>
