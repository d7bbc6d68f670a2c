<script lang="ts">
  import type { Fix } from '../../grammar/frontends/gbnf/editing/fixes.ts';
  import Mark from '../controls/Mark.svelte';
  import Message from '../controls/Message.svelte';
  import type { Problem } from './checks.ts';

  type Notation = 'JSON' | 'GBNF' | 'Lark';

  /** By the code of the fault that names it. */
  const NOTATIONS: Record<string, Notation> = {
    source_is_json: 'JSON',
    source_is_gbnf: 'GBNF',
    source_is_lark: 'Lark',
  };

  interface Props {
    /** Errors first. Undefined until the first check ends. */
    diagnostics: Problem[] | undefined;
    /** The text has changed, and its check has not ended. */
    stale: boolean;
    onselect: (problem: Problem) => void;
    /** Without it, no fix is offered. */
    onfix?: (fix: Fix) => void;
    /** For JSON that was pasted as GBNF. */
    onmove?: (notation: Notation) => void;
  }

  const { diagnostics, stale, onselect, onfix, onmove }: Props = $props();

  // A pasted novel has thousands of faults, and a row for each would block typing.
  const MOST_ROWS = 100;
</script>

<section part="problems" aria-label="Problems" aria-busy={stale}>
  {#if !diagnostics}
    <p><Mark tone="busy" />Checking…</p>
  {:else if diagnostics.length === 0}
    <p><Mark tone="ok" />No problems</p>
  {:else}
    <ul>
      {#each diagnostics.slice(0, MOST_ROWS) as diagnostic, index (index)}
        <li>
          <button type="button" class="problem" onclick={() => onselect(diagnostic)}>
            <Mark tone={diagnostic.severity} />
            <span class="bridle-unseen">{diagnostic.severity}:</span>
            <span class="message"><Message text={diagnostic.message} /></span>
            <span class="place">{diagnostic.line}:{diagnostic.column}</span>
          </button>
          <div class="fixes">
            {#each (onfix && diagnostic.fixes) ?? [] as fix, place (place)}
              <button type="button" class="bridle-button small" onclick={() => onfix?.(fix)}>
                <Message text={fix.title} />
              </button>
            {/each}
            {#if onmove && diagnostic.code in NOTATIONS}
              {const notation = $derived(NOTATIONS[diagnostic.code])}
              <button type="button" class="bridle-button small" onclick={() => onmove(notation)}>
                Open as {notation}
              </button>
            {/if}
          </div>
        </li>
      {/each}
    </ul>
    {#if diagnostics.length > MOST_ROWS}<p>and {diagnostics.length - MOST_ROWS} more</p>{/if}
  {/if}
</section>

<style>
  section {
    flex: auto;
    min-height: 0;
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

  /* Fixes share their problem's line if they fit, since the list has room for few lines. */
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
  }

  p,
  .problem {
    position: relative;
    display: flex;
    flex: auto;
    gap: 8px;
    margin: 0;
    padding: 5px 16px;
  }

  .problem {
    border: 0;
    background: none;
    text-align: start;
    outline-offset: -2px;
    cursor: pointer;
  }

  .problem:hover {
    background: var(--bridle-hover);
  }

  .message {
    overflow-wrap: anywhere;
  }

  p,
  .place {
    color: var(--bridle-muted);
    font-variant-numeric: tabular-nums;
  }

  .fixes:has(button) {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    margin-left: auto;
    padding: 2px 16px 2px 0;
  }
</style>
