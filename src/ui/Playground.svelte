<script lang="ts">
  import { onDestroy } from 'svelte';
  import { createEngine, type EngineOptions } from '../engine/index.ts';
  import { modelsFor, type CatalogueModel } from '../models/catalogue.ts';
  import { probeDevice } from '../models/device.ts';
  import { startCheckWorker } from './check/check-worker.ts';
  import { Checker } from './check/checker.ts';
  import ConstraintPane from './check/ConstraintPane.svelte';
  import { LiveCheck } from './check/live-check.svelte.ts';
  import type { Kind } from './constraint.ts';
  import PaneHeading from './controls/PaneHeading.svelte';
  import { examples, type Example } from './examples.ts';
  import Masthead from './Masthead.svelte';
  import { describeModel, fallbackFor, listChoices } from './model/choices.ts';
  import { EngineSlot } from './model/engine-slot.svelte.ts';
  import ModelPicker from './model/ModelPicker.svelte';
  import RunForm from './run/RunForm.svelte';
  import { Runner } from './run/runner.svelte.ts';
  import RunResult from './run/RunResult.svelte';
  import { defaultSettings } from './run/settings.ts';
  import './theme.css';

  interface Props extends Pick<EngineOptions, 'model' | 'hub' | 'device'> {
    onmodelchange?: (model: string) => void;
  }

  const { model: requested, hub, device, onmodelchange }: Props = $props();

  const checker = new Checker(startCheckWorker);
  const check = new LiveCheck(checker);
  const slot = new EngineSlot(createEngine);
  const runner = new Runner(slot, check);

  let kind: Kind = $state('gbnf');
  let drafts = $state.raw(examples);
  let settings = $state({ ...defaultSettings });
  let offered: CatalogueModel[] = $state.raw([]);
  let picked: string | undefined = $state();
  let form: RunForm;

  const { constraint, prompt } = $derived(drafts[kind]);
  const choices = $derived(listChoices(offered, requested));
  const model = $derived(picked ?? requested ?? offered.at(0)?.id);
  const loaded = $derived(slot.infoOn(model));
  const probed = probeDevice().then((found) => (offered = modelsFor(device === 'wasm' ? {} : found)));

  function edit(change: Partial<Example>): void {
    drafts = { ...drafts, [kind]: { ...drafts[kind], ...change } };
  }

  function selectModel(id: string): void {
    picked = id;
    runner.dismissUnavailable();
    onmodelchange?.(id);
  }

  async function run(): Promise<void> {
    if (!model) await probed;
    await runner.run({
      constraint: settings.unconstrained ? undefined : constraint,
      load: { model, hub, device, contextSize: settings.contextSize ?? undefined },
      request: {
        prompt,
        temperature: settings.temperature ?? undefined,
        seed: settings.seed ?? undefined,
        maxTokens: settings.maxTokens ?? undefined,
      },
    });
  }

  function runOn(fallback: string): void {
    selectModel(fallback);
    // The button that offered it is about to go, and would take the focus with it.
    form.focusRun();
    form.submit();
  }

  function runOnShortcut(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.submit();
  }

  onDestroy(() => {
    runner.stop();
    check.dispose();
    checker.stopWorker();
    void slot.empty();
  });
</script>

<!-- Focusable, so that the shortcut still works after a click on blank space. -->
<!-- svelte-ignore a11y_no_static_element_interactions -->
<div class="bridle" tabindex="-1" onkeydown={runOnShortcut}>
  <Masthead>
    <ModelPicker {choices} selected={model} {loaded} disabled={runner.busy} onselect={selectModel} />
  </Masthead>
  <main>
    <div class="pane">
      <ConstraintPane bind:kind {constraint} {check} onchange={(edited) => edit({ constraint: edited })} />
    </div>
    <div class="pane">
      <PaneHeading title="Prompt" />
      <RunForm
        bind:this={form}
        bind:prompt={() => prompt, (edited) => edit({ prompt: edited })}
        bind:settings
        busy={runner.busy}
        stopLabel={runner.state.phase === 'loading' ? 'Cancel' : 'Stop'}
        onrun={run}
        onstop={() => runner.stop()}
      />
      <RunResult
        {runner}
        inEditor={constraint}
        loadNotice={model && !loaded ? describeModel(model).notice : undefined}
        fallback={fallbackFor(offered, model)}
        onfallback={runOn}
      />
    </div>
  </main>
</div>

<style>
  .bridle {
    container-type: inline-size;
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow: auto;
    outline: none;
  }

  main {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / repeat(2, minmax(0, 1fr));
    min-height: 0;
  }

  .pane {
    display: flex;
    flex-direction: column;
    overflow: auto;
  }

  .pane + .pane {
    border-left: 1px solid var(--bridle-border);
  }

  @container (width < 860px) {
    main {
      flex: 1 0 auto;
      grid-template: auto 1fr / minmax(0, 1fr);
    }

    .pane + .pane {
      border-left: 0;
    }
  }
</style>
