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

  const status = $derived(describeRun(runner.state, inEditor));
  const speed = $derived.by(() => {
    if (!runner.stats) return '';
    const { outputTokens, tokensPerSecond } = runner.stats;
    const tokens = countOf(outputTokens, 'token');
    return tokensPerSecond > 0 ? `${tokens} · ${tokensPerSecond.toFixed(1)} tokens/s` : tokens;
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
<Output
  text={runner.text}
  streaming={runner.state.phase === 'generating'}
  hint={runner.state.phase === 'finished' ? 'The answer is empty.' : 'The answer will appear here.'}
/>
