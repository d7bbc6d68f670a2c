<script lang="ts">
  import { onDestroy } from 'svelte';
  import { messageOf } from '../../request/engine-error.ts';
  import CopyButton from '../controls/CopyButton.svelte';
  import Mark from '../controls/Mark.svelte';

  const { disabled }: { disabled: boolean } = $props();

  let running: AbortController | undefined = $state.raw();
  let report: string | undefined = $state();

  async function test(): Promise<void> {
    const { signal } = (running = new AbortController());
    report = undefined;
    try {
      const { testDevice } = await import('../../engine/test-device.ts');
      ({ report } = await testDevice({ signal }));
    } catch (error) {
      if (!signal.aborted) report = `The test could not run: ${messageOf(error)}.\n${navigator.userAgent}`;
    } finally {
      running = undefined;
    }
  }

  onDestroy(() => running?.abort());
</script>

<button
  type="button"
  class="bridle-button small"
  disabled={disabled && !running}
  onclick={() => (running ? running.abort() : test())}
>
  {running ? 'Stop the test' : 'Test this device'}
</button>
<div aria-live="polite">
  {#if running}
    <p><Mark tone="busy" />Checking the kernels and timing them. This downloads no model.</p>
  {:else if report}
    <textarea class="bridle-field" aria-label="Device report" readonly rows="9" value={report}></textarea>
    <p><CopyButton text={report} label="Copy the report" />Paste it into a bug report.</p>
  {/if}
</div>

<style>
  div {
    flex-basis: 100%;
    min-width: 0;
  }

  p {
    display: flex;
    align-items: center;
    gap: 8px;
    margin: 6px 0 0;
    color: var(--bridle-muted);
  }

  textarea {
    display: block;
    width: 100%;
    margin-top: 6px;
    padding: 6px 8px;
    font: var(--bridle-code-font);
    font-size: 12px;
    resize: vertical;
  }
</style>
