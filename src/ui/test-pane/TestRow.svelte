<script lang="ts">
  import Icon from '../controls/Icon.svelte';
  import Mark from '../controls/Mark.svelte';
  import Message from '../controls/Message.svelte';
  import type { TestString } from '../workspace/workspace.ts';
  import type { Judgement } from './judgement.ts';
  import MarkedText from './MarkedText.svelte';
  import { describe, passes } from './results.ts';

  interface Props {
    test: TestString;
    number: number;
    judgement: Judgement | undefined;
    /** The judgement is of an earlier constraint. */
    isStale: boolean;
    readonly: boolean;
    onchange: (test: TestString) => void;
    onremove: () => void;
    oncaret: (offset: number | undefined) => void;
  }

  const { test, number, judgement, isStale, readonly, onchange, onremove, oncaret }: Props = $props();
  const verdictId = $props.id();

  let field: MarkedText;
  const result = $derived(passes(test, judgement));

  export function focus(): void {
    field.focus();
  }
</script>

<li class={{ stale: isStale, failing: result === false }}>
  <span class="mark"><Mark tone={result === undefined ? 'idle' : result ? 'ok' : 'error'} /></span>
  <MarkedText
    bind:this={field}
    text={test.text}
    label="Test string {number}"
    describedBy={verdictId}
    rejectedAt={judgement?.outcome === 'rejected' || judgement?.outcome === 'invalid'
      ? judgement.offset
      : undefined}
    {readonly}
    oninput={(text) => onchange({ ...test, text })}
    {oncaret}
  />
  <select
    class="bridle-button quiet small"
    aria-label="Expectation of test {number}"
    value={test.shouldMatch ? 'match' : 'fail'}
    disabled={readonly}
    onchange={({ currentTarget }) => onchange({ ...test, shouldMatch: currentTarget.value === 'match' })}
  >
    <option value="match">Should match</option>
    <option value="fail">Should fail</option>
  </select>
  {#if !readonly}
    <button class="bridle-button quiet small remove" aria-label="Remove test {number}" onclick={onremove}>
      <Icon name="close" />
    </button>
  {/if}
  <p id={verdictId}>
    {#if result !== undefined}<b>{result ? 'Pass' : 'Fail'}{isStale ? ' (stale)' : ''}</b>{/if}
    {#each judgement ? describe(judgement, test.text) : ['Not checked yet'] as part, index (index)}
      <!-- A fixed text may hold backticks of its own. -->
      {#if part.startsWith('`')}<code>{part.slice(1, -1)}</code>{:else}<Message text={part} />{/if}
    {/each}
  </p>
</li>

<style>
  li {
    position: relative;
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto auto;
    gap: 1px 6px;
    align-items: start;
    padding: 3px 0;
  }

  .mark {
    display: flex;
    padding: 4px 2px 0 0;
  }

  .stale .mark {
    filter: grayscale(1);
  }

  select.bridle-button {
    height: 27px;
    padding: 0 2px;
    color: var(--bridle-muted);
    font-weight: 400;
  }

  option {
    background: var(--bridle-surface);
    color: var(--bridle-text);
  }

  button.remove {
    height: 27px;
    padding: 0 4px;
    color: var(--bridle-muted);
  }

  p {
    grid-column: 2 / -1;
    margin: 0 6px 0 9px;
    color: var(--bridle-muted);
    font-size: 12px;
    overflow-wrap: anywhere;
  }

  code {
    padding: 0 3px;
    border-radius: 3px;
    background: color-mix(in srgb, currentColor 9%, transparent);
    color: var(--bridle-text);
    font: var(--bridle-code-font);
    font-size: 12px;
    line-height: 1;
    white-space: pre-wrap;
  }

  b {
    margin-right: 4px;
    font-weight: 600;
  }

  .failing:not(.stale) b {
    color: var(--bridle-error);
  }

  /* The text takes the whole width, and its controls join the verdict. */
  @container (width < 520px) {
    li > :global(.bridle-field) {
      grid-column: 2 / -1;
    }

    p {
      grid-area: 2 / 2;
      margin: 4px 0 0;
    }

    select {
      grid-area: 2 / 3;
    }

    .remove {
      grid-area: 2 / 4;
    }
  }
</style>
