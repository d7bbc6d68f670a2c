<script lang="ts">
  import { tick, untrack } from 'svelte';
  import { messageOf } from '../../request/engine-error.ts';
  import type { PathStep } from '../../grammar/explain/types.ts';
  import type { Checker } from '../check/checker.ts';
  import { type Constraint, type Kind, type Span } from '../constraint.ts';
  import Message from '../controls/Message.svelte';
  import PaneHeading from '../controls/PaneHeading.svelte';
  import type { TestString } from '../workspace/workspace.ts';
  import type { Judgement } from './judgement.ts';
  import { LatestAnswer } from './latest-answer.svelte.ts';
  import { passes, summarise } from './results.ts';
  import TestRow from './TestRow.svelte';

  interface Props {
    constraint: Constraint;
    tests: TestString[];
    checker: Checker;
    readonly?: boolean;
    onchange: (tests: TestString[]) => void;
    onhighlight: (spans: Span[]) => void;
  }

  const { constraint, tests, checker, readonly = false, onchange, onhighlight }: Props = $props();

  /** Longer than the editor's pause, so that faults are found first. */
  const VERDICT_PAUSE_MS = 100;
  const CARET_PAUSE_MS = 30;

  const judged = new LatestAnswer<{ kind: Kind; texts: string[]; judgements: Judgement[] }>(VERDICT_PAUSE_MS);
  const traced = new LatestAnswer<{ row: number; path: PathStep[] }>(CARET_PAUSE_MS);
  const rows: (TestRow | null)[] = $state([]);
  let addButton: HTMLButtonElement | undefined = $state();
  let list: HTMLElement;
  let caretRow: number | undefined = $state();
  let caretOffset = $state(0);
  let refusal: { constraint: Constraint; reason: string } | undefined = $state.raw();

  const judgements = $derived.by(() => {
    const { kind, texts = [], judgements = [] } = judged.value ?? {};
    const known = new Map(texts.map((text, index) => [text, judgements[index]]));
    return tests.map(({ text }, index) => {
      if (kind !== constraint.kind) return undefined;
      // The row being typed in keeps its last verdict until the next, or it would flicker.
      const isTypedIn = index === caretRow && texts.length === tests.length && !judged.failure;
      return known.get(text) ?? (isTypedIn ? judgements[index] : undefined);
    });
  });
  const isStale = $derived(judged.failure !== undefined && tests.length > 0);
  const results = $derived(tests.map((test, index) => passes(test, judgements[index])));
  const summary = $derived(judgements.some(Boolean) ? summarise(results) : '');
  const needsVocabulary = $derived(
    judgements.some((one) => one && 'needsVocabulary' in one && one.needsVocabulary),
  );
  const path = $derived(
    traced.value && traced.value.row === caretRow && !traced.failure ? traced.value.path : undefined,
  );

  $effect(() => {
    const [asked, texts] = [constraint, tests.map(({ text }) => text)];
    if (texts.length === 0) return;
    return judged.ask(async () => ({
      kind: asked.kind,
      texts,
      judgements: await checker.call('verdicts', asked, texts),
    }));
  });

  $effect(() => {
    const [asked, row, offset] = [constraint, caretRow ?? -1, caretOffset];
    const text = tests[row]?.text;
    if (text === undefined) return;
    return traced.ask(async () => ({ row, path: await checker.call('pathAt', asked, text, offset) }));
  });

  // Only its own highlight is cleared, since the Generate pane shares the editor's.
  $effect(() => {
    if (!path) return;
    const spans = path.flatMap(({ span }) => span ?? []);
    untrack(() => onhighlight(spans));
    return () => onhighlight([]);
  });

  async function add(): Promise<void> {
    onchange([...tests, { text: '', shouldMatch: true }]);
    await tick();
    rows[tests.length - 1]?.focus();
  }

  async function addSample(): Promise<void> {
    const asked = constraint;
    try {
      const text = await checker.call('sample', asked, Math.floor(Math.random() * 2 ** 32));
      if (asked.source !== constraint.source || asked.kind !== constraint.kind) return;
      onchange([...tests, { text, shouldMatch: true }]);
      await tick();
      list.scrollTop = list.scrollHeight;
    } catch (error) {
      refusal = { constraint: asked, reason: messageOf(error) };
    }
  }

  async function remove(index: number): Promise<void> {
    onchange(tests.toSpliced(index, 1));
    await tick();
    if (index >= tests.length) addButton?.focus();
  }
</script>

<section aria-label="Test">
  <PaneHeading title="Test" step={2}>
    <span class={['summary', { failing: !isStale && results.includes(false) }]} aria-live="polite">
      {summary}{summary && isStale ? ' (stale)' : ''}
    </span>
    {#if !readonly}
      <span class="actions">
        <button class="bridle-button quiet small" bind:this={addButton} data-repeats onclick={add}>
          Add test
        </button>
        <button class="bridle-button quiet small" data-repeats onclick={addSample}>Random sample</button>
      </span>
    {/if}
  </PaneHeading>

  {#if refusal?.constraint === constraint}
    <p class="note" role="alert">No sample. <Message text={refusal.reason} /></p>
  {:else if isStale}
    <p class="note">Not up to date. <Message text={judged.failure ?? ''} /></p>
  {:else if needsVocabulary}
    <p class="note">
      <Message
        text="This grammar names tokens, so only a model's vocabulary makes a verdict certain. Here `<name>` matches its spelling, `!<name>` any one character, and `<[id]>` nothing."
      />
    </p>
  {/if}

  <div class="list" bind:this={list}>
    {#if tests.length === 0}
      <p class="empty">
        Add a string to see whether it fits, and where it stops fitting. No model is needed.
      </p>
    {:else}
      <ul>
        {#each tests as test, index (index)}
          <TestRow
            bind:this={rows[index]}
            {test}
            number={index + 1}
            judgement={judgements[index]}
            {isStale}
            {readonly}
            onchange={(changed) => onchange(tests.with(index, changed))}
            onremove={() => remove(index)}
            oncaret={(offset) =>
              ([caretRow, caretOffset] = offset === undefined ? [undefined, 0] : [index, offset])}
          />
        {/each}
      </ul>
    {/if}
  </div>
  {#if tests.length > 0}
    <p class={['path', { found: path?.length }]}>
      {path?.map(({ name }) => name).join(' › ') ||
        (path ? 'No rule to show here.' : 'Put the caret in a string to see what reads it.')}
    </p>
  {/if}
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }

  .summary {
    flex: 1;
    overflow: hidden;
    text-overflow: ellipsis;
  }

  .summary.failing {
    color: var(--bridle-error);
  }

  .actions {
    display: flex;
    margin-right: -8px;
    color: var(--bridle-text);
  }

  .list {
    flex: 1;
    min-height: 0;
    padding: 6px 10px 6px 16px;
    overflow: auto;
  }

  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }

  .note {
    margin: 0;
    padding: 4px 16px;
    border-bottom: 1px solid var(--bridle-border);
    color: var(--bridle-warning);
    font-size: 12px;
    overflow-wrap: anywhere;
  }

  .path {
    margin: 0;
    padding: 3px 16px;
    border-top: 1px solid var(--bridle-border);
    color: var(--bridle-muted);
    font-size: 12px;
    overflow-wrap: anywhere;
  }

  .path.found {
    color: var(--bridle-accent);
    font-weight: 500;
  }

  .empty {
    margin: 6px 0;
    color: var(--bridle-muted);
  }
</style>
