<script lang="ts">
  import type { Constraint } from '../constraint.ts';
  import PaneHeading from '../controls/PaneHeading.svelte';
  import { countOf } from '../format.ts';
  import type { ModelChoice } from '../model/choices.ts';
  import LoadMeter from '../model/LoadMeter.svelte';
  import Output from './Output.svelte';
  import type { Runner } from './runner.svelte.ts';
  import { describeRun } from './status.ts';
  import StatusLine from './StatusLine.svelte';
  import Value from './Value.svelte';

  interface Props {
    runner: Runner;
    inEditor: Constraint;
    /** What Run will fetch, if anything. */
    loadNotice: string | undefined;
    /** The model to offer if the selected one cannot be had. */
    fallback: ModelChoice | undefined;
    onfallback: (id: string) => void;
  }

  const { runner, inEditor, loadNotice, fallback, onfallback }: Props = $props();

  let output: Output;

  const status = $derived(describeRun(runner.state, inEditor));
  const whole = $derived(
    runner.state.phase === 'finished' &&
      (runner.state.result.finishReason === 'stop' || runner.state.result.steered)
      ? runner.state.result
      : undefined,
  );
  const speed = $derived.by(() => {
    if (!runner.stats) return '';
    const { outputTokens, tokensPerSecond } = runner.stats;
    const tokens = countOf(outputTokens, 'token');
    return tokensPerSecond > 0 ? `${tokens} · ${tokensPerSecond.toFixed(1)} tokens/s` : tokens;
  });
  const hint = $derived.by(() => {
    if (runner.state.phase === 'finished') return 'The answer is empty.';
    return status.tone === 'error' ? '' : 'The answer will appear here.';
  });

  // On a phone the answer starts below the edge of the screen.
  $effect(() => {
    if (runner.busy) output.reveal();
  });
</script>

<PaneHeading title="Output"><span>{speed}</span></PaneHeading>
<StatusLine status={status.tone === 'idle' ? { detail: loadNotice, ...status } : status}>
  {#if runner.state.phase === 'loading' && runner.state.progress?.totalBytes}
    <LoadMeter progress={runner.state.progress} />
  {:else if runner.state.phase === 'unavailable' && fallback}
    <button class="bridle-button" type="button" onclick={() => onfallback(fallback.id)}>
      Try {fallback.label}
    </button>
  {/if}
</StatusLine>
<Output bind:this={output} text={runner.text} streaming={runner.state.phase === 'generating'} {hint} />
{#if inEditor.kind === 'schema'}
  <Value value={whole ? whole.value : runner.partial} isWhole={whole !== undefined} />
{/if}

<style>
  /* In line with the status text, past its icon. */
  button {
    margin: 0 0 6px 23px;
  }
</style>
