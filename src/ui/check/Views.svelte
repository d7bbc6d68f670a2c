<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import { sameConstraint, type Constraint, type Span } from '../constraint.ts';
  import Tabs from '../controls/Tabs.svelte';
  import type { LiveCheck } from './live-check.svelte.ts';
  import Problems from './Problems.svelte';
  import { checkCost, problemCounts } from './summary.ts';

  interface Props extends Pick<ComponentProps<typeof Problems>, 'onfix' | 'onmove'> {
    constraint: Constraint;
    check: LiveCheck;
    highlight: Span[];
    onselect: (span: Span) => void;
    onopen?: (constraint: Constraint) => void;
  }

  const { constraint, check, highlight, onselect, onfix, onmove, onopen }: Props = $props();

  const TABS = [
    { id: 'problems', label: 'Problems' },
    { id: 'diagram', label: 'Diagram' },
    { id: 'gbnf', label: 'As GBNF' },
    { id: 'reference', label: 'Reference' },
  ] as const;

  let selected: (typeof TABS)[number]['id'] = $state('problems');

  const { checker } = $derived(check);
  const report = $derived(check.report?.constraint.kind === constraint.kind ? check.report : undefined);
  const stale = $derived(!report || !sameConstraint(report.constraint, constraint));
  const counts = $derived(report ? problemCounts(report) : '');
</script>

{#snippet unloaded()}<p>This could not be loaded. Reload the page to try again.</p>{/snippet}

<div class={['views', { tall: selected !== 'problems' }]}>
  <Tabs label="Views of the constraint" tabs={TABS} bind:selected>
    {#if selected === 'problems'}
      <Problems diagnostics={report?.diagnostics} {stale} {onselect} {onfix} {onmove} />
    {:else if selected === 'diagram'}
      {#await import('../diagram/Diagram.svelte') then { default: Diagram }}
        <Diagram {constraint} {checker} {highlight} {onselect} />
      {:catch}{@render unloaded()}{/await}
    {:else if selected === 'gbnf'}
      {#await import('./AsGbnf.svelte') then { default: AsGbnf }}
        {#key constraint.kind}<AsGbnf report={stale ? undefined : report} {checker} onedit={onopen} />{/key}
      {:catch}{@render unloaded()}{/await}
    {:else}
      {#await import('../reference/Reference.svelte') then { default: Reference }}
        <Reference kind={constraint.kind} />
      {:catch}{@render unloaded()}{/await}
    {/if}
  </Tabs>
  <div class="summary">
    <span class="counts" aria-live="polite">{counts}</span>
    <span>{report ? checkCost(report) : ''}</span>
  </div>
</div>

<style>
  /* The summary shares the row of the tabs, or where they fill it, takes a row of its own at the foot. */
  .views {
    container-type: inline-size;
    display: grid;
    grid-template: auto minmax(0, 1fr) auto / auto minmax(0, 1fr);
    min-height: 0;
    border-top: 1px solid var(--bridle-border);
  }

  .views > :global([role='tabpanel']) {
    grid-area: 2 / 1 / 3 / 3;
    border-top: 1px solid var(--bridle-border);
  }

  .summary {
    display: flex;
    grid-area: 1 / 2;
    align-items: center;
    justify-content: end;
    gap: 12px;
    padding: 0 16px 0 8px;
    color: var(--bridle-muted);
    font-size: 12px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  .summary span {
    overflow: hidden;
    text-overflow: ellipsis;
  }

  .counts {
    color: var(--bridle-text);
  }

  p {
    margin: 11px 16px;
  }

  @container (width < 520px) {
    .summary {
      grid-area: 3 / 1 / 4 / 3;
      padding-block: 2px;
    }
  }
</style>
