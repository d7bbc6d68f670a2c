<script lang="ts">
  import { untrack } from 'svelte';
  import { messageOf } from '../../../request/engine-error.ts';
  import type { Checker } from '../../check/checker.ts';
  import type { Span } from '../../constraint.ts';
  import { constraintOf } from '../run-spec.ts';
  import type { Attempt } from '../attempt.svelte.ts';
  import Candidates from './Candidates.svelte';
  import { explainStep, type StepExplanation } from './explain-step.ts';
  import { quoted } from './spelling.ts';
  import { followsSteering, ORIGINS } from './steps.ts';

  interface Props {
    attempt: Attempt;
    index: number;
    checker: Checker;
    /** Why no branch can start just now. */
    hindrance: string | undefined;
    onhighlight?: (spans: Span[]) => void;
    onbranch: (index: number, token: number) => void;
  }

  const { attempt, index, checker, hindrance, onhighlight, onbranch }: Props = $props();

  /** A held arrow key must not queue a question for every token that it passes. */
  const PAUSE_MS = 50;
  let explanation: StepExplanation | undefined = $state.raw();
  let failure: string | undefined = $state();

  const step = $derived(attempt.reply.steps[index]);
  const constraint = $derived(constraintOf(attempt.job));
  const whyNoBranch = $derived(
    followsSteering(attempt.reply.steps, index)
      ? 'The answer was already being steered here. Raise Max tokens to branch this late.'
      : hindrance,
  );
  const phaseNote = $derived.by(() => {
    if (step.phase === 'reasoning') return 'It is part of the reasoning, where no constraint applies.';
    return step.phase === 'free' && constraint ? 'No trigger had fired before it.' : '';
  });

  /** On a phone it opens below the edge of the screen. */
  function reveal(section: HTMLElement): void {
    section.scrollIntoView({ block: 'nearest' });
  }

  $effect(() => {
    explanation = failure = undefined;
    if (!constraint || step.phase !== 'constrained') return;
    let isCurrent = true;
    const asked = [constraint, attempt.job.settings, untrack(() => attempt.reply), index] as const;
    const timer = setTimeout(() => {
      explainStep(checker, ...asked).then(
        (found) => isCurrent && (explanation = found),
        (error: unknown) => isCurrent && (failure = `${messageOf(error)}.`),
      );
    }, PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  });

  $effect(() => {
    const highlight = onhighlight;
    const spans = explanation?.path.flatMap(({ span }) => span ?? []);
    if (!highlight || !spans) return;
    untrack(() => highlight(spans));
    return () => highlight([]);
  });
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
<section aria-label="Selected token" tabindex="0" {@attach reveal}>
  <p>
    <code class="bridle-token {step.origin}">{quoted(step)}</code>
    <strong>{ORIGINS[step.origin].name}.</strong>
    {ORIGINS[step.origin].meaning}
    {phaseNote}
  </p>
  <dl>
    {#if step.phase === 'constrained' && (!explanation || explanation.path.length > 0)}
      <div class="rule">
        <dt>Rule</dt>
        <dd class="path">{failure ?? explanation?.path.map(({ name }) => name).join(' › ')}</dd>
      </div>
    {/if}
    {#if step.choice}
      <div>
        <dt>Allowed</dt>
        <dd>
          {step.choice.allowedCount.toLocaleString('en')} of {step.choice.vocabularySize.toLocaleString('en')}
          tokens
        </dd>
      </div>
    {/if}
  </dl>
  {#if step.choice}
    <Candidates
      candidates={step.choice.candidates}
      written={step.id}
      reasons={explanation?.reasons}
      {whyNoBranch}
      onbranch={(token) => onbranch(index, token)}
    />
  {:else if step.phase === 'constrained' && step.origin !== 'revised'}
    <p class="note">To see what the model would have wanted here, turn off Jump forward in More settings.</p>
  {/if}
</section>

<style>
  section {
    flex: 3;
    min-height: 190px;
    padding: 8px 16px;
    overflow: auto;
    outline-offset: -2px;
    contain: size;
  }

  p {
    margin: 0;
  }

  code {
    margin-right: 4px;
    padding-inline: 3px;
    font-family: ui-monospace, Menlo, Consolas, monospace;
    white-space: pre-wrap;
  }

  strong {
    font-weight: 600;
    text-transform: capitalize;
  }

  dl,
  div {
    display: flex;
    gap: 0 8px;
  }

  dl {
    flex-wrap: wrap;
    margin: 4px 0;
  }

  .rule {
    flex: auto;
  }

  dt,
  .note {
    color: var(--bridle-muted);
  }

  dd {
    margin: 0;
    overflow-wrap: anywhere;
  }

  .path {
    font-weight: 500;
  }
</style>
