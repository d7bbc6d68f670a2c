<script lang="ts">
  import { messageOf } from '../../request/engine-error.ts';
  import type { Checker } from '../check/checker.ts';
  import Mark from '../controls/Mark.svelte';
  import Message from '../controls/Message.svelte';
  import { describeFit } from './fit.ts';
  import Follow from './Follow.svelte';
  import Output from './Output.svelte';
  import type { RunController } from './run-controller.svelte.ts';
  import { nounOf, type Status } from './status.ts';
  import type { Attempt } from './attempt.svelte.ts';

  const { runner, attempt, checker }: { runner: RunController; attempt: Attempt; checker: Checker } =
    $props();

  const free = $derived(runner.comparison);
  const hasTools = $derived(attempt.job.question.constraint.kind === 'tools');
  const noun = $derived(hasTools ? 'constraint' : nounOf(attempt.job.question.constraint));
  const fit = $derived(
    free &&
      describeFit(checker, free.job, free.state).catch((error: unknown): Status => ({
        tone: 'error',
        title: 'Not judged',
        detail: `${messageOf(error)}.`,
      })),
  );
</script>

<div class="sides">
  <div>
    <h3>With the {noun}</h3>
    <Follow growing={attempt.reply}><Output {attempt} isRaw={hasTools} /></Follow>
  </div>
  <div>
    <h3>
      Without it
      <button
        class="bridle-button small"
        type="button"
        aria-disabled={runner.hindrance !== undefined}
        title={runner.hindrance ?? 'The same prompt, settings and seed, with no constraint'}
        onclick={() => runner.compare()}
      >
        Compare
      </button>
    </h3>
    <Follow growing={free?.reply}><Output attempt={free} label="Free answer" isRaw={hasTools} /></Follow>
  </div>
</div>
<p aria-live="polite">
  {#await fit then status}
    {#if status}
      <Mark tone={status.tone} />
      <span><strong>{status.title}.</strong> <Message text={status.detail ?? ''} /></span>
    {:else if !free}
      <span>{runner.hindrance ?? `Compare asks the same again, with no ${noun}.`}</span>
    {/if}
  {/await}
</p>

<style>
  .sides {
    display: grid;
    flex: 1;
    grid-template-columns: repeat(2, minmax(0, 1fr));
  }

  .sides > div {
    display: flex;
    flex-direction: column;
  }

  div + div {
    border-left: 1px solid var(--bridle-border);
  }

  h3 {
    display: flex;
    align-items: center;
    justify-content: space-between;
    min-height: 32px;
    margin: 4px 16px 0;
    color: var(--bridle-muted);
    font-size: 12px;
    font-weight: 600;
  }

  button {
    color: var(--bridle-text);
  }

  p {
    display: flex;
    gap: 8px;
    min-height: 37px;
    margin: 0;
    padding: 8px 16px;
    border-top: 1px solid var(--bridle-border);
    overflow-wrap: anywhere;
  }
</style>
