<script lang="ts">
  import type { Attempt } from './attempt.svelte.ts';
  import Follow from './Follow.svelte';
  import { quoteMarks } from './marks/reports.ts';
  import Source from './marks/Source.svelte';
  import Output from './Output.svelte';
  import Value from './Value.svelte';

  const { attempt, hasValue }: { attempt: Attempt | undefined; hasValue: boolean } = $props();

  /** The field under the pointer. */
  let lit: string | undefined = $state();

  const quotes = $derived(quoteMarks(attempt?.reply.result?.fields));
</script>

<div>
  <Follow growing={attempt?.reply}><Output {attempt} /></Follow>
  {#if hasValue}<Value reply={attempt?.reply} onlight={(pointer) => (lit = pointer)} />{/if}
</div>
{#if attempt && quotes.length > 0}<Source
    text={attempt.job.source ?? attempt.job.question.prompt}
    marks={quotes}
    {lit}
  />{/if}

<style>
  div {
    display: flex;
    flex: 1;
    flex-direction: column;
  }

  @container (width >= 560px) {
    div {
      flex-direction: row;
    }
  }
</style>
