<script lang="ts">
  import type { Candidate } from '../../../request/step.ts';
  import Message from '../../controls/Message.svelte';
  import { percentOf, quoted } from './spelling.ts';

  interface Props {
    candidates: Candidate[];
    /** The id of the token that is in the output. */
    written: number;
    /** Why each is blocked, once that is known. */
    reasons: (string | undefined)[] | undefined;
    whyNoBranch: string | undefined;
    onbranch: (token: number) => void;
  }

  const { candidates, written, reasons, whyNoBranch, onbranch }: Props = $props();
</script>

<table aria-label="Candidates">
  <thead>
    <tr><th>Candidate</th><th>Before mask</th><th>Outcome</th></tr>
  </thead>
  <tbody>
    {#each candidates as candidate, index (candidate.id)}
      {const { id, probability, allowed } = $derived(candidate)}
      <tr class={{ blocked: !allowed, written: id === written }}>
        <td><code title="Token {id}">{quoted(candidate)}</code></td>
        <td class="share" style:--share="{100 * probability}%">{percentOf(probability)}</td>
        <td>
          {#if id === written}
            written
          {:else if allowed}
            allowed
            <button
              class="bridle-button small"
              type="button"
              aria-label="Branch with {quoted(candidate)}"
              aria-disabled={whyNoBranch !== undefined}
              onclick={() => !whyNoBranch && onbranch(id)}
            >
              Branch
            </button>
          {:else}
            blocked{#if reasons?.[index]}: <Message text={reasons[index]} />{/if}
          {/if}
        </td>
      </tr>
    {/each}
  </tbody>
</table>
{#if whyNoBranch}<p>{whyNoBranch}</p>{/if}

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
    font-size: 12px;
  }

  th {
    width: 24%;
    color: var(--bridle-muted);
    font-weight: 400;
    text-align: start;
  }

  th:last-child {
    width: auto;
  }

  td {
    height: 26px;
    border-top: 1px solid var(--bridle-border);
    overflow-wrap: anywhere;
  }

  td,
  th {
    padding: 0 8px 0 0;
  }

  code {
    font: var(--bridle-code-font);
    white-space: pre-wrap;
  }

  .share {
    --bar: var(--bridle-accent);
    background: linear-gradient(to right, var(--bar) var(--share), transparent 0) 0 calc(100% - 2px) /
      calc(100% - 16px) 3px no-repeat;
    font-variant-numeric: tabular-nums;
  }

  .blocked,
  p {
    color: var(--bridle-muted);
  }

  .blocked .share {
    --bar: var(--bridle-warning);
  }

  .blocked td > code {
    text-decoration: line-through;
  }

  .written,
  .written code {
    font-weight: 700;
  }

  button {
    margin-left: 8px;
  }

  p {
    margin: 6px 0 0;
    font-size: 12px;
  }

  @container (width < 520px) {
    th:first-child {
      width: 38%;
    }

    th:nth-child(2) {
      width: 84px;
    }

    td {
      padding-block: 2px;
    }
  }
</style>
