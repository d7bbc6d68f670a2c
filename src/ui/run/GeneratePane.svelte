<script lang="ts">
  import { onDestroy } from 'svelte';
  import type { Checker } from '../check/checker.ts';
  import type { LiveCheck } from '../check/live-check.svelte.ts';
  import type { Span } from '../constraint.ts';
  import Banner from '../controls/Banner.svelte';
  import PaneHeading from '../controls/PaneHeading.svelte';
  import LoadMeter from '../model/LoadMeter.svelte';
  import type { Models } from '../model/models.svelte.ts';
  import type { Remedy } from '../model/remedy.ts';
  import type { Draft } from '../workspace/workspace.ts';
  import Figures from './Figures.svelte';
  import RunForm from './form/RunForm.svelte';
  import OverruledList from './marks/OverruledList.svelte';
  import { jobOf, type Turn } from './run-spec.ts';
  import type { RunEvent } from './run-state.ts';
  import { RunController } from './run-controller.svelte.ts';
  import type { RunSettings } from './settings.ts';
  import { describeRun, READY } from './status.ts';
  import StatusLine from './StatusLine.svelte';
  import Views from './Views.svelte';

  interface Props {
    draft: Draft;
    settings: RunSettings;
    models: Models;
    check: LiveCheck;
    checker: Checker;
    readonly?: boolean;
    ondraft: (change: Partial<Draft>) => void;
    onsettings: (settings: RunSettings) => void;
    onhighlight?: (spans: Span[]) => void;
    onevent?: (event: RunEvent) => void;
  }

  const {
    draft,
    settings,
    models,
    check,
    checker,
    readonly = false,
    ondraft,
    onsettings,
    onhighlight,
    onevent,
  }: Props = $props();

  // svelte-ignore state_referenced_locally (they last as long as the page)
  const runner = new RunController(models, check, (event) => onevent?.(event));
  let form: RunForm;
  let results: HTMLElement;

  const reported = $derived.by(() => {
    const attempt = runner.working ?? runner.shown;
    // That one model could not be had says nothing of the next.
    return attempt?.state.phase === 'unavailable' && attempt.model !== models.selected ? undefined : attempt;
  });
  const status = $derived(reported ? describeRun(reported, draft, models.progress) : READY);
  const phase = $derived(reported?.state.phase);
  const remedy = $derived.by(() => {
    const state = reported?.model === models.selected ? reported?.state : undefined;
    return state?.phase === 'unavailable' || state?.phase === 'failed' ? models.remedyFor(state) : undefined;
  });

  /** As the button does, so the settings are validated first. Answers at the end, or with false if none began. */
  export async function run(): Promise<boolean> {
    form.submit();
    if (!runner.busy) return false;
    await runner.idle;
    return true;
  }

  export function isBusy(): boolean {
    return runner.busy;
  }

  export function stop(): Promise<void> {
    runner.stop();
    return runner.idle;
  }

  /** The tools and settings are the page's present ones, so that either can be put right between turns. */
  function goOn(history: Turn[], mustAnswer: boolean): void {
    if (!runner.shown) return;
    const { question } = runner.shown.job;
    const { constraint } = draft.constraint.kind === 'tools' ? draft : question;
    const toolChoice = mustAnswer ? 'none' : settings.toolChoice;
    void runner.run(
      jobOf({ ...question, constraint }, { ...settings, unconstrained: false, toolChoice }, history),
    );
  }

  function runWith({ model, device }: Remedy): void {
    if (device) models.selectDevice(device);
    models.select(model);
    // The button that offered it is about to go, and would take the focus with it.
    form.focusRun();
    form.submit();
  }

  // On a phone the answer starts below the edge of the screen.
  $effect(() => {
    if (runner.busy) results.scrollIntoView({ block: 'nearest' });
  });

  onDestroy(stop);
</script>

<div class="heading"><PaneHeading step={3} title="Generate" /></div>
<RunForm
  bind:this={form}
  {draft}
  {settings}
  {readonly}
  {ondraft}
  {onsettings}
  busy={runner.busy}
  stopLabel={phase === 'loading' && !models.loaded ? 'Cancel' : 'Stop'}
  onrun={() => runner.run(jobOf(draft, settings))}
  onstop={stop}
/>
<div class="results" bind:this={results}>
  <div aria-live="polite">
    {#if models.loaded?.fallbackReason}<Banner
        tone="warning"
        text="The model runs on the CPU. {models.loaded.fallbackReason}"
      />{/if}
  </div>
  <StatusLine status={status === READY ? { ...status, detail: models.notice } : status}>
    {#if phase === 'loading' && models.progress?.totalBytes}
      <LoadMeter progress={models.progress} />
    {:else if remedy}
      <button class="bridle-button" type="button" onclick={() => runWith(remedy)}>{remedy.label}</button>
    {:else if reported?.state.phase === 'finished' && reported.state.result.overruled.length > 0}
      <OverruledList overruled={reported.state.result.overruled} result={reported.state.result} />
    {:else if reported?.state.phase === 'overruled'}
      <OverruledList overruled={[reported.state]} />
    {/if}
  </StatusLine>
  <Views {runner} {checker} onPage={draft} {onhighlight} ongoon={goOn} onleave={() => form.focusRun()} />
  {#if runner.shown?.reply.stats}
    {const seed = $derived(runner.shown.job.settings.seed)}
    <Figures
      stats={runner.shown.reply.stats}
      {seed}
      isSeedKept={settings.seed === seed}
      onkeepseed={readonly ? undefined : (keep) => onsettings({ ...settings, seed: keep ? seed : null })}
    />
  {/if}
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

  /* In line with the status text, past its icon. */
  button {
    margin: 0 0 6px 23px;
  }
</style>
