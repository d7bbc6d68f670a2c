<script lang="ts">
  import type { LoadProgress } from '../../engine/index.ts';
  import { formatBytes } from '../format.ts';

  const { progress }: { progress: LoadProgress } = $props();
</script>

<div>
  <progress aria-label="Download" value={progress.loadedBytes} max={progress.totalBytes}></progress>
  <span>{formatBytes(progress.loadedBytes)} of {formatBytes(progress.totalBytes)}</span>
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
