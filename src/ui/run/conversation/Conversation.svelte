<script lang="ts">
  import { tick } from 'svelte';
  import type { Tone } from '../../controls/tone.ts';
  import Follow from '../Follow.svelte';
  import { overruledIn, type Reports } from '../marks/reports.ts';
  import Output from '../Output.svelte';
  import type { Attempt } from '../attempt.svelte.ts';
  import type { Turn } from '../run-spec.ts';
  import CallCard from './CallCard.svelte';
  import History from './History.svelte';
  import { isWhole, turnsAfter } from './turns.ts';

  interface Props {
    attempt: Attempt;
    busy: boolean;
    /** Asks for the reply that follows these turns. */
    ongoon: (history: Turn[], mustAnswer: boolean) => void;
    ontakeback: () => void;
    onreset: () => void;
  }

  const { attempt, busy, ongoon, ontakeback, onreset }: Props = $props();

  let form: HTMLFormElement;
  let sendButton: HTMLButtonElement;
  let answerButton: HTMLButtonElement | undefined = $state();

  const { job, reply } = $derived(attempt);
  const canGoOn = $derived(isWhole(reply));
  const hasCalls = $derived(reply.calls.length > 0);
  const isAnswering = $derived(job.settings.toolChoice === 'none' && job.history.at(-1)?.role === 'tool');
  const action = $derived.by(() => {
    if (!canGoOn) return busy ? 'Send' : 'Try again';
    return ['Send', 'Send result', 'Send results'][Math.min(reply.calls.length, 2)];
  });

  function standingOf({ overruled }: Reports): { tone: Tone; note: string } {
    if (attempt.state.phase === 'generating') return { tone: 'busy', note: 'Being written' };
    if (!canGoOn) return { tone: 'warning', note: 'Cut short: not to be used' };
    return overruled.length > 0
      ? { tone: 'warning', note: 'Overruled: check it before you run it' }
      : { tone: 'info', note: 'Waiting for its result' };
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    if (busy) return;
    // The field that has the focus is about to go.
    sendButton.focus();
    if (canGoOn)
      ongoon(
        [...job.history, ...turnsAfter(reply, attempt.answers)],
        event.submitter === answerButton && hasCalls,
      );
    else ongoon(job.history, isAnswering);
  }

  async function takeBack(): Promise<void> {
    ontakeback();
    await tick();
    form.querySelector('textarea')?.focus();
  }

  /** The page's shortcut would start the conversation afresh. */
  function onkeydown(event: KeyboardEvent): void {
    const isInField = event.target instanceof HTMLTextAreaElement;
    const isSend = event.ctrlKey || event.metaKey || (isInField && !event.shiftKey && !event.isComposing);
    if (event.key !== 'Enter' || !isSend) return;
    event.preventDefault();
    event.stopPropagation();
    form.requestSubmit();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions (the keys are its fields') -->
<form bind:this={form} {onsubmit} {onkeydown}>
  <Follow growing={reply}>
    <History messages={[{ role: 'user', content: job.question.prompt }, ...job.history]} />
    <Output {attempt} />
    {#each reply.calls as { name, argumentsText }, index (index)}
      {const reports = $derived({ overruled: overruledIn(reply.result?.overruled, index) })}
      <CallCard {name} {argumentsText} {reports} {...standingOf(reports)}>
        {#if canGoOn}
          <textarea
            class="bridle-field"
            aria-label="Result of {name}"
            placeholder="Type what the tool returns"
            rows="1"
            required
            bind:value={attempt.answers[index]}></textarea>
        {/if}
      </CallCard>
    {/each}
  </Follow>
  <div>
    {#if canGoOn && !hasCalls}
      <textarea
        class="bridle-field"
        aria-label="Next message"
        placeholder="Say something more"
        rows="1"
        required
        bind:value={attempt.answers[0]}></textarea>
    {/if}
    <button bind:this={sendButton} class="bridle-button" aria-disabled={busy}>{action}</button>
    {#if canGoOn && hasCalls}
      <!-- A small model that may call again nearly always does. -->
      <button
        bind:this={answerButton}
        class="bridle-button"
        title="Sends it, and allows no call in the next reply"
        aria-disabled={busy}
      >
        Send, no more calls
      </button>
    {/if}
    {#if attempt.previous}
      <button
        class="bridle-button quiet"
        type="button"
        title="Goes back a turn, with what you sent ready to edit"
        onclick={takeBack}
      >
        Edit last message
      </button>
    {/if}
    <button class="bridle-button quiet" type="button" onclick={onreset}>Reset</button>
  </div>
</form>

<style>
  form {
    --output-flex: none;
    --output-padding: 0 16px;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  div {
    display: flex;
    flex-wrap: wrap;
    align-items: end;
    justify-content: end;
    gap: 8px;
    padding: 8px 16px;
  }

  textarea {
    flex: 1;
    field-sizing: content;
    max-height: 120px;
    padding: 4px 8px;
    resize: none;
  }
</style>
