<script lang="ts">
  import { onDestroy, untrack, type Component, type ComponentProps } from 'svelte';
  import type { Diagnostic } from '../grammar/index.ts';
  import { startCheckWorker } from './check/check-worker.ts';
  import { Checker } from './check/checker.ts';
  import ConstraintPane from './check/ConstraintPane.svelte';
  import { LiveCheck } from './check/live-check.svelte.ts';
  import { KINDS, type Constraint, type Span } from './constraint.ts';
  import ExamplesMenu from './examples/ExamplesMenu.svelte';
  import { openingOn, type Initial } from './examples/opening.ts';
  import ExportButton from './export/ExportButton.svelte';
  import Masthead from './Masthead.svelte';
  import ModelPicker from './model/ModelPicker.svelte';
  import { Models, type ModelsOptions } from './model/models.svelte.ts';
  import Panes from './Panes.svelte';
  import GeneratePane from './run/GeneratePane.svelte';
  import TestPane from './test/TestPane.svelte';
  import './theme.css';
  import Notices from './workspace/Notices.svelte';
  import { openFile, openLink } from './workspace/open.ts';
  import ShareButton from './workspace/ShareButton.svelte';
  import { WorkspaceStore } from './workspace/store.svelte.ts';
  import { undoOnKey } from './workspace/undo-keys.ts';
  import UndoButtons from './workspace/UndoButtons.svelte';
  import type { Draft } from './workspace/workspace.ts';
  import WorkspaceMenu from './workspace/WorkspaceMenu.svelte';

  interface Props extends Omit<ModelsOptions, 'onselect'> {
    /** Without one, nothing is stored and there is one workspace, which opens on `initial`. */
    store?: WorkspaceStore;
    initial?: Initial;
    /** The address that share links start with. Without one there is no Share. */
    linkBase?: string;
    /** The module that an exported tag loads. */
    elementUrl: string;
    /** Shown beneath the panes. */
    footer?: Component<{ models: Models; isRunning: boolean }>;
    readonly?: boolean;
    theme?: 'light' | 'dark' | 'auto';
    onmodelchange?: (model: string) => void;
    /** The draft on screen has been edited, replaced or switched. */
    onchange?: (draft: Draft) => void;
    ondiagnostics?: (diagnostics: Diagnostic[]) => void;
    onevent?: ComponentProps<typeof GeneratePane>['onevent'];
  }

  const props: Props = $props();
  const { linkBase, elementUrl, readonly = false, theme = 'auto', onevent } = $derived(props);

  // These are read once.
  const { model, hub, device, initial, store: givenStore } = untrack(() => ({ ...props }));
  const store = givenStore ?? new WorkspaceStore({ opening: openingOn(initial) });
  const models = new Models({ model, hub, device, onselect: (id) => props.onmodelchange?.(id) });
  const checker = new Checker(startCheckWorker);
  const check = new LiveCheck(checker);

  const { kind, drafts, settings } = $derived(store.workspace);
  const draft = $derived(drafts[kind]);
  const { constraint, tests } = $derived(draft);
  // Spans belong to one text, so they go when it changes.
  let highlight: Span[] = $derived(constraint && []);
  let panes: Panes;
  let generatePane: GeneratePane | undefined = $state();

  export function run(): void {
    // The form must be on show first, or it could not point at a faulty field.
    void panes.show('generate').then(() => generatePane?.run());
  }

  export function stop(): void {
    generatePane?.stop();
  }

  export function followLink(fragment: string): Promise<void> {
    return openLink(store, fragment, (id) => models.select(id));
  }

  function editDraft(change: Partial<Draft>): void {
    store.edit({ drafts: { ...drafts, [kind]: { ...draft, ...change } } });
  }

  function openConstraint(opened: Constraint): void {
    const { kind } = opened;
    const change = { kind, drafts: { ...drafts, [kind]: { ...drafts[kind], constraint: opened } } };
    const noun = KINDS[kind].noun.toLowerCase();
    store.replace(change, `replacing the ${noun}`, `Replaced the ${noun}.`);
  }

  function runOnShortcut(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    if ((event.target as Element).closest('dialog')) return;
    event.preventDefault();
    run();
  }

  let reported = untrack(() => draft);
  $effect(() => {
    if (draft === reported) return;
    reported = draft;
    untrack(() => props.onchange?.(draft));
  });

  $effect(() => {
    const { report } = check;
    if (report) untrack(() => props.ondiagnostics?.(report.diagnostics));
  });

  onDestroy(() => {
    check.dispose();
    checker.stopWorker();
    models.dispose();
  });
</script>

<!-- Focusable, so that the shortcuts still work after a click on blank space. -->
<!-- svelte-ignore a11y_no_static_element_interactions -->
<div
  class="bridle"
  data-theme={theme}
  tabindex="-1"
  onkeydown={runOnShortcut}
  onkeydowncapture={(event) => readonly || undoOnKey(event, store)}
>
  <Masthead>
    {#snippet work()}
      {#if !readonly}
        {#if givenStore}<WorkspaceMenu {store} />{/if}
        <ExamplesMenu {store} />
        <UndoButtons {store} />
      {/if}
    {/snippet}
    {#snippet model()}<ModelPicker {models} disabled={generatePane?.isBusy()} />{/snippet}
    {#snippet outlets()}
      {#if linkBase}<ShareButton entry={store.view.open} model={models.selected} base={linkBase} />{/if}
      <ExportButton question={draft} {settings} model={models.selected} {checker} {elementUrl} />
    {/snippet}
    <Notices {store} />
  </Masthead>
  <Panes bind:this={panes} constraint={constraintStep} test={testStep} generate={generateStep} />
  {#if props.footer}<props.footer {models} isRunning={generatePane?.isBusy() ?? false} />{/if}
</div>

{#snippet constraintStep()}
  <!-- Keyed, so that the editor's own undo cannot bring one workspace's text into another. -->
  {#key store.view.open.id}
    <ConstraintPane
      {constraint}
      {check}
      {highlight}
      {readonly}
      onchange={(constraint) => editDraft({ constraint })}
      onkind={(kind) => store.showKind(kind)}
      onopen={openConstraint}
      onworkspacefile={givenStore && ((file) => openFile(store, file))}
    />
  {/key}
{/snippet}

{#snippet testStep()}
  <TestPane
    {constraint}
    {tests}
    {checker}
    {readonly}
    onchange={(tests) => editDraft({ tests })}
    onhighlight={(spans) => (highlight = spans)}
  />
{/snippet}

{#snippet generateStep()}
  <GeneratePane
    bind:this={generatePane}
    {draft}
    {settings}
    {models}
    {check}
    {checker}
    {readonly}
    ondraft={editDraft}
    onsettings={(settings) => store.edit({ settings })}
    onhighlight={(spans) => (highlight = spans)}
    {onevent}
  />
{/snippet}

<style>
  .bridle {
    container-type: inline-size;
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow: auto;
    outline: none;
  }
</style>
