// All that the page loads when it first shows a batch.
export { BatchRunner } from './batch-runner.svelte.ts';
export { default as BatchView } from './BatchView.svelte';
