<script lang="ts">
  import type { GenerateStats } from '../../engine/index.ts';
  import { countOf } from '../count-of.ts';

  interface Props {
    stats: GenerateStats;
    seed: number;
    isSeedKept: boolean;
    onkeepseed?: (keep: boolean) => void;
  }

  const { stats, seed, isSeedKept, onkeepseed }: Props = $props();

  const { outputTokens, tokensPerSecond, maskMs, passesSaved } = $derived(stats);
  const speed = $derived(tokensPerSecond > 0 ? ` · ${tokensPerSecond.toFixed(1)} tokens/s` : '');
</script>

<div role="group" aria-label="Figures">
  <span>{countOf(outputTokens, 'token')}{speed}</span>
  <span title="Time spent working out the allowed tokens, mostly while the model was running">
    masks {maskMs.toFixed(maskMs < 10 ? 1 : 0)} ms in all
  </span>
  <span title="Forced tokens are written without running the model">
    {passesSaved.toLocaleString('en')}
    {passesSaved === 1 ? 'pass' : 'passes'} saved
  </span>
  <span class="seed">
    seed {seed}
    {#if onkeepseed}
      <button
        class="bridle-button quiet small"
        type="button"
        title={isSeedKept ? 'Draw a new seed each time' : 'Use it again, to get the same text'}
        onclick={() => onkeepseed(!isSeedKept)}
      >
        {isSeedKept ? 'Release seed' : 'Keep seed'}
      </button>
    {/if}
  </span>
</div>

<style>
  div {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 16px;
    min-height: 31px;
    padding: 3px 8px 3px 16px;
    border-top: 1px solid var(--bridle-border);
    background: var(--bridle-chrome);
    color: var(--bridle-muted);
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }

  button {
    color: var(--bridle-accent);
  }

  @container (width >= 560px) {
    .seed {
      margin-left: auto;
    }
  }
</style>
