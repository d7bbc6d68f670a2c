<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import Banner from '../controls/Banner.svelte';
  import LoadMeter from '../model/LoadMeter.svelte';
  import type { Models } from '../model/models.svelte.ts';
  import type { Remedy } from '../model/remedy.ts';
  import Figures from './Figures.svelte';
  import OverruledList from './marks/OverruledList.svelte';
  import type { Question } from './request.ts';
  import { BUSY_ELSEWHERE, describeRun, READY } from './status.ts';
  import StatusLine from './StatusLine.svelte';
  import Views from './Views.svelte';

  interface Props extends ComponentProps<typeof Views> {
    models: Models;
    /** An answer to any other question is out of date. */
    asked: Question;
    contextSize: number | null;
    /** The seed in the settings. */
    keptSeed?: number | null;
    onseed?: (seed: number | null) => void;
    onremedy?: (remedy: Remedy) => void;
  }

  const { models, asked, contextSize, keptSeed, onseed, onremedy, ...views }: Props = $props();

  const { runner } = $derived(views);
  const reported = $derived.by(() => {
    const attempt = runner.working ?? runner.shown;
    // That one model could not be had says nothing of the next.
    return attempt?.state.phase === 'unavailable' && attempt.model !== models.selected ? undefined : attempt;
  });
  const status = $derived(reported ? describeRun(reported, asked, models.progress) : READY);
  const notice = $derived(runner.isModelTaken ? undefined : models.noticeFor(contextSize));
  const state = $derived(reported?.state);
  const remedy = $derived.by(() => {
    if (reported?.model !== models.selected) return undefined;
    return state?.phase === 'unavailable' || state?.phase === 'failed' ? models.remedyFor(state) : undefined;
  });

  function leaving(action: () => void): void {
    views.onleave();
    action();
  }
</script>

<div aria-live="polite">
  {#if notice && status !== READY}<Banner tone="info" text={notice} />{/if}
  {#if runner.setAside}
    <Banner
      tone="info"
      text="The last conversation is set aside."
      ondismiss={() => leaving(() => (runner.setAside = undefined))}
    >
      <button class="bridle-button small" type="button" onclick={() => leaving(() => runner.bringBack())}>
        Bring it back
      </button>
    </Banner>
  {/if}
</div>
<StatusLine
  status={status !== READY ? status : runner.isModelTaken ? BUSY_ELSEWHERE : { ...READY, detail: notice }}
>
  {#if state?.phase === 'loading' && models.progress?.totalBytes}
    <LoadMeter progress={models.progress} />
  {:else if remedy && onremedy}
    <button class="bridle-button remedy" type="button" onclick={() => onremedy(remedy)}>
      {remedy.label}
    </button>
  {:else if state?.phase === 'finished' && state.result.overruled.length > 0}
    <OverruledList result={state.result} />
  {/if}
</StatusLine>
<Views {...views} />
{#if runner.shown?.reply.stats}
  {const seed = $derived(runner.shown.job.settings.seed)}
  <Figures
    stats={runner.shown.reply.stats}
    {seed}
    isSeedKept={keptSeed === seed}
    onkeepseed={onseed && ((keep) => onseed(keep ? seed : null))}
  />
{/if}

<style>
  /* In line with the status text, past its icon. */
  .remedy {
    margin: 0 0 6px 23px;
  }
</style>
