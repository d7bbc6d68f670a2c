<script lang="ts">
  import type { Checker } from '../check/checker.ts';
  import { sameConstraint, type Span } from '../constraint.ts';
  import CopyButton from '../controls/CopyButton.svelte';
  import Tabs from '../controls/Tabs.svelte';
  import Answer from './Answer.svelte';
  import Branches from './Branches.svelte';
  import { constraintOf, hasTriggers, type Turn } from './run-spec.ts';
  import type { Question } from './request.ts';
  import type { RunController } from './run-controller.svelte.ts';

  type View = 'text' | 'tokens' | 'compare';

  interface Props {
    runner: RunController;
    checker: Checker;
    onPage: Question;
    opensOn?: View;
    onhighlight?: (spans: Span[]) => void;
    /** Asks for the reply that follows these turns. */
    ongoon: (history: Turn[], mustAnswer: boolean) => void;
    /** The control that has the focus is about to go. */
    onleave: () => void;
  }

  const { runner, checker, onPage, opensOn = 'text', onhighlight, ongoon, onleave }: Props = $props();

  let wanted: View = $derived(opensOn);

  const attempt = $derived(runner.shown);
  const held = $derived(attempt ? constraintOf(attempt.job) : onPage.constraint);
  const isConversation = $derived(held?.kind === 'tools');
  const tabs = $derived([
    { id: 'text', label: isConversation ? 'Conversation' : 'Text' } as const,
    { id: 'tokens', label: 'Tokens' } as const,
    ...(held ? [{ id: 'compare', label: 'Side by side' } as const] : []),
  ]);
  const view = $derived(tabs.find(({ id }) => id === wanted)?.id ?? 'text');
</script>

{#snippet unloaded()}
  <p>This view could not be loaded. Check the connection, and reload the page.</p>
{/snippet}

<div class="views">
  <Tabs {tabs} bind:selected={() => view, (id) => (wanted = id)} label="Views of the answer">
    <div class="panel">
      {#if runner.branches.length > 1}<Branches {runner} />{/if}
      {#if view === 'tokens' && attempt}
        {#await import('./tokens/TokenView.svelte') then { default: TokenView }}
          <TokenView
            {runner}
            {attempt}
            {checker}
            onhighlight={held && sameConstraint(held, onPage.constraint) ? onhighlight : undefined}
          />
        {:catch}
          {@render unloaded()}
        {/await}
      {:else if view === 'tokens'}
        <p>Run, to see which tokens the model chose, which were forced, and where it was overruled.</p>
      {:else if view === 'compare' && attempt}
        {#await import('./Comparison.svelte') then { default: Comparison }}
          <Comparison {runner} {attempt} {checker} />
        {:catch}
          {@render unloaded()}
        {/await}
      {:else if view === 'compare'}
        <p>Run, and then see beside the answer what the model writes with no constraint.</p>
      {:else if attempt && isConversation}
        {#await import('./conversation/Conversation.svelte') then { default: Conversation }}
          <Conversation
            {attempt}
            busy={runner.isModelTaken}
            {ongoon}
            onreset={() => {
              onleave();
              runner.reset();
            }}
            ontakeback={() => runner.takeBack()}
          />
        {:catch}
          {@render unloaded()}
        {/await}
      {:else}
        <Answer {attempt} hasValue={held?.kind === 'schema' && !(attempt && hasTriggers(attempt.job))} />
      {/if}
    </div>
  </Tabs>
  {#if attempt?.reply.text && !runner.busy}
    <span><CopyButton text={attempt.reply.text} label="Copy text" look="quiet small" /></span>
  {/if}
</div>

<style>
  div {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  .panel {
    border-top: 1px solid var(--bridle-border);
  }

  span {
    position: absolute;
    top: 4px;
    right: 8px;
    color: var(--bridle-muted);
  }

  p {
    margin: 0;
    padding: 12px 16px;
    color: var(--bridle-muted);
  }
</style>
