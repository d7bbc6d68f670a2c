<script lang="ts">
  import type { LoadProgress } from '../../engine/index.ts';
  import { formatBytes } from '../../hub/format-bytes.ts';

  const { progress, label = 'Download' }: { progress: LoadProgress; label?: string } = $props();
  const { loadedBytes, totalBytes } = $derived(progress);
</script>

<div>
  <progress aria-label={label} value={loadedBytes} max={totalBytes || 1}></progress>
  <span>{totalBytes ? `${formatBytes(loadedBytes)} of ${formatBytes(totalBytes)}` : 'Starting…'}</span>
</div>

<style>
  div {
    display: flex;
    flex: 1 1 260px;
    align-items: center;
    gap: 12px;
  }

  progress {
    flex: 1;
    height: 4px;
    overflow: hidden;
    border: 0;
    border-radius: 2px;
    background: var(--bridle-control-border);
    appearance: none;
  }

  progress::-webkit-progress-bar {
    background: none;
  }

  progress::-webkit-progress-value {
    background: var(--bridle-accent);
  }

  progress::-moz-progress-bar {
    background: var(--bridle-accent);
  }

  span {
    min-width: 16ch;
    color: var(--bridle-muted);
    font-variant-numeric: tabular-nums;
    text-align: end;
    white-space: nowrap;
  }
</style>
