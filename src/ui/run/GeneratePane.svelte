<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import { SvelteMap } from 'svelte/reactivity';
  import type { BatchRunner, BatchView } from '../batch/index.ts';
  import type { Asking } from '../batch/job.ts';
  import type { Checker } from '../check/checker.ts';
  import type { LiveCheck } from '../check/live-check.svelte.ts';
  import type { Span } from '../constraint.ts';
  import Banner from '../controls/Banner.svelte';
  import PaneHeading from '../controls/PaneHeading.svelte';
  import Switcher from '../controls/Switcher.svelte';
  import type { Models } from '../model/models.svelte.ts';
  import type { Remedy } from '../model/remedy.ts';
  import type { Draft } from '../workspace/workspace.ts';
  import RunForm from './form/RunForm.svelte';
  import { MODES, type Mode } from './mode.ts';
  import Results from './Results.svelte';
  import { constraintOf, jobOf, type Turn } from './run-spec.ts';
  import type { RunEvent } from './run-state.ts';
  import { RunController } from './run-controller.svelte.ts';
  import type { RunSettings } from './settings.ts';

  interface Props {
    workspaceId: string;
    draft: Draft;
    settings: RunSettings;
    source?: string;
    models: Models;
    check: LiveCheck;
    checker: Checker;
    readonly?: boolean;
    mode: Mode;
    /** Without these two there are no batches. */
    onmode?: (mode: Mode) => void;
    onrestore?: (asking: Asking) => void;
    ondraft: (change: Partial<Draft>) => void;
    onsettings: (settings: RunSettings) => void;
    onhighlight?: (spans: Span[]) => void;
    onevent?: (event: RunEvent) => void;
  }

  const {
    workspaceId,
    draft,
    settings,
    source,
    models,
    check,
    checker,
    readonly = false,
    mode,
    onmode,
    onrestore,
    ondraft,
    onsettings,
    onhighlight,
    onevent,
  }: Props = $props();

  /** Each workspace has its own answer or conversation, which is there again when the workspace is. */
  const runners = new SvelteMap<string, RunController>();
  const runner = $derived(runners.get(workspaceId) ?? newRunner());
  let form: RunForm;
  let results: HTMLElement;

  let batches: { runner: BatchRunner; View: typeof BatchView } | undefined = $state.raw();
  let loadingBatches: Promise<void> | undefined = $state.raw();

  const asking = $derived({ question: draft, settings, model: models.selected });
  const busy: boolean = $derived([...runners.values(), batches?.runner].some((each) => each?.busy));
  const isLoading = $derived((runner.working?.state ?? batches?.runner.state)?.phase === 'loading');

  const conversation = $derived(
    mode === 'prompt' && runner.shown && constraintOf(runner.shown.job)?.kind === 'tools'
      ? runner.shown
      : undefined,
  );
  /** A shortcut would have ended the conversation. Any other reply takes the warning away. */
  let wasSpared = $derived(conversation && false);

  function newRunner(): RunController {
    return new RunController(models, check, {
      isModelTaken: () => busy,
      onEvent: (event) => onevent?.(event),
    });
  }

  export function runByShortcut(): void {
    wasSpared = conversation?.holdsWork;
    if (!wasSpared) form.submit();
  }

  export function hidesDownload(): boolean {
    return !results.offsetParent && models.noticeFor(settings.contextSize) !== undefined;
  }

  /** As the button does, so the settings are validated first. Answers at the end, or with false if none began. */
  export async function run(): Promise<boolean> {
    form.submit();
    if (!runner.busy) return false;
    await runner.idle;
    return true;
  }

  export function isBusy(): boolean {
    return busy;
  }

  export async function stop(): Promise<void> {
    for (const each of runners.values()) each.stop();
    await Promise.all([...Array.from(runners.values(), ({ idle }) => idle), batches?.runner.stop()]);
  }

  /** Opens a file of rows as a batch. */
  export async function takeSheet(file: File): Promise<void> {
    onmode?.('batch');
    await loadBatches().catch(() => undefined);
    await batches?.runner.take(file);
  }

  function loadBatches(): Promise<void> {
    return (loadingBatches ??= import('../batch/index.ts').then(({ BatchRunner, BatchView }) => {
      batches = { runner: new BatchRunner(models, check, () => busy), View: BatchView };
    }));
  }

  function start(): void {
    if (mode === 'prompt') void runner.run({ ...jobOf(draft, settings), source });
    else if (!busy) batches?.runner.run(asking);
  }

  /** The tools and settings are the page's present ones, so that either can be put right between turns. */
  function goOn(history: Turn[], mustAnswer: boolean): void {
    if (!runner.shown) return;
    const { question } = runner.shown.job;
    const present = draft.constraint.kind === 'tools' ? draft : question;
    const asked = history.length > 0 ? { ...question, constraint: present.constraint } : present;
    const toolChoice = mustAnswer ? 'none' : settings.toolChoice;
    void runner.run({ ...jobOf(asked, { ...settings, unconstrained: false, toolChoice }, history), source });
  }

  function runWith({ model, device }: Remedy): void {
    if (device) models.selectDevice(device);
    models.select(model);
    // The button that offered it is about to go, and would take the focus with it.
    form.focusRun();
    const job = runner.shown?.job;
    if (job?.history.length) void runner.run(job);
    else form.submit();
  }

  $effect(() => {
    runners.set(workspaceId, runner);
  });

  // On a phone the answer starts below the edge of the screen.
  $effect(() => {
    if (busy) results.scrollIntoView({ block: 'nearest' });
  });

  $effect(() => {
    if (mode === 'batch') void untrack(loadBatches);
  });

  onDestroy(stop);
</script>

<div class="heading">
  <PaneHeading step={3} title="Generate">
    {#if onmode}<Switcher label="What to run" options={MODES} bind:selected={() => mode, onmode} />{/if}
  </PaneHeading>
</div>
<RunForm
  bind:this={form}
  {draft}
  {settings}
  {readonly}
  {ondraft}
  {onsettings}
  {busy}
  runLabel={(mode === 'batch' && batches?.runner.labelFor(asking)) || 'Run'}
  stopLabel={isLoading && !models.loaded ? 'Cancel' : 'Stop'}
  runsOnEnter={!conversation}
  onrun={start}
  onstop={stop}
/>
<div class="results" bind:this={results}>
  <div aria-live="polite">
    {#if wasSpared}<Banner
        tone="info"
        text="The shortcut does not end a conversation. To start a new one, press Run."
        ondismiss={() => (wasSpared = false)}
      />{/if}
    {#if models.loaded?.fallbackReason}<Banner
        tone="warning"
        text="The model runs on the CPU. {models.loaded.fallbackReason}"
      />{/if}
  </div>
  <!-- Hidden, not removed, so that it keeps its view and selection. -->
  <div class="mode" hidden={mode !== 'prompt'}>
    <Results
      {runner}
      {models}
      {checker}
      onPage={draft}
      asked={draft}
      contextSize={settings.contextSize}
      keptSeed={settings.seed}
      {onhighlight}
      ongoon={goOn}
      onleave={() => form.focusRun()}
      onremedy={runWith}
      onseed={readonly ? undefined : (seed) => onsettings({ ...settings, seed })}
    />
  </div>
  <div class="mode" hidden={mode !== 'batch'}>
    {#await loadingBatches then}
      {#if batches && onrestore}
        <batches.View
          runner={batches.runner}
          {models}
          {checker}
          {asking}
          {ondraft}
          {onrestore}
          {onhighlight}
        />
      {/if}
    {:catch}
      <Banner tone="error" text="Batches could not be loaded. Check the connection, and reload the page." />
    {/await}
  </div>
</div>

<style>
  .heading {
    position: sticky;
    top: 0;
    z-index: 2;
  }

  .results {
    container-type: inline-size;
    display: flex;
    flex: 1 0 auto;
    flex-direction: column;
    min-height: 340px;
  }

  .mode:not([hidden]) {
    display: contents;
  }
</style>
