<script lang="ts">
  import type { Step } from '../../../request/step.ts';
  import type { Checker } from '../../check/checker.ts';
  import type { Span } from '../../constraint.ts';
  import type { RunController } from '../run-controller.svelte.ts';
  import type { Attempt } from '../attempt.svelte.ts';
  import Inspector from './Inspector.svelte';
  import './marks.css';
  import { nextOf, ORIGINS } from './steps.ts';
  import TokenList from './TokenList.svelte';

  interface Props {
    runner: RunController;
    attempt: Attempt;
    checker: Checker;
    /** Absent once the editor holds another text than the one that the spans are in. */
    onhighlight?: (spans: Span[]) => void;
  }

  const { runner, attempt, checker, onhighlight }: Props = $props();

  const ALWAYS_LISTED: string[] = ['chosen', 'forced', 'overruled'];
  let list: TokenList | undefined = $state();

  const steps = $derived(attempt.reply.steps);
  /** Each attempt starts with its fork selected, if it has one. */
  let wanted: number | undefined = $derived(attempt.job.fork && attempt.job.fork.steps.length - 1);
  const selected = $derived(wanted !== undefined && wanted < steps.length ? wanted : undefined);
  const legend = $derived(
    (Object.keys(ORIGINS) as Step['origin'][])
      .map((origin) => ({ origin, count: steps.filter((step) => step.origin === origin).length }))
      .filter(({ origin, count }) => count > 0 || ALWAYS_LISTED.includes(origin)),
  );

  function select(index: number): void {
    if (steps.length > 0) wanted = Math.max(0, Math.min(index, steps.length - 1));
  }

  function branch(index: number, token: number): void {
    // The button is about to go, and would take the focus with it.
    list?.focus();
    void runner.branch(index, token);
  }
</script>

<TokenList bind:this={list} {steps} {selected} onselect={select} />
<div class="bar">
  <div role="group" aria-label="Legend">
    {#each legend as { origin, count } (origin)}
      <button
        class="bridle-button quiet small"
        type="button"
        data-repeats
        title="{ORIGINS[origin].meaning} Select the next such token."
        onclick={() => count > 0 && select(nextOf(steps, origin, selected ?? -1))}
      >
        <span class="bridle-token {origin}">{ORIGINS[origin].name}</span>
        {count.toLocaleString('en')}
      </button>
    {/each}
  </div>
  <div role="group" aria-label="Step through the tokens">
    {#snippet stepButton(label: string, path: string, to: number)}
      <button
        class="bridle-button quiet small"
        type="button"
        data-repeats
        aria-label={label}
        title={label}
        onclick={() => select(to)}
      >
        <svg viewBox="0 0 12 12" aria-hidden="true"><path d={path} /></svg>
      </button>
    {/snippet}
    {@render stepButton('First token', 'M9 2L5 6l4 4M2.5 2v8', 0)}
    {@render stepButton('Previous token', 'M8 2L4 6l4 4', (selected ?? 0) - 1)}
    <span class="place">{selected === undefined ? '–' : selected + 1} of {steps.length}</span>
    {@render stepButton('Next token', 'M4 2l4 4l-4 4', (selected ?? -1) + 1)}
    {@render stepButton('Last token', 'M3 2l4 4l-4 4M9.5 2v8', steps.length - 1)}
  </div>
</div>
{#if selected !== undefined}
  <Inspector
    {attempt}
    index={selected}
    {checker}
    hindrance={runner.hindrance}
    {onhighlight}
    onbranch={branch}
  />
{:else if steps.length > 0}
  <p>Select a token to see what the model wanted there, and to branch from it.</p>
{/if}

<style>
  div {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
  }

  .bar {
    padding: 3px 8px;
    border-block: 1px solid var(--bridle-border);
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }

  .bridle-token {
    margin-right: 2px;
    padding-inline: 4px;
  }

  .place {
    min-width: 8ch;
    color: var(--bridle-muted);
    text-align: center;
  }

  svg {
    display: block;
    width: 12px;
    height: 12px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
    stroke-linecap: round;
    stroke-linejoin: round;
  }

  p {
    margin: 0;
    padding: 10px 16px;
    color: var(--bridle-muted);
  }
</style>
