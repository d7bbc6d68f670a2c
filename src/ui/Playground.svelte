<script lang="ts">
  import { onDestroy, untrack, type Component, type ComponentProps } from 'svelte';
  import type { Diagnostic } from '../grammar/index.ts';
  import { isSheet } from './batch/is-sheet.ts';
  import type { Asking } from './batch/job.ts';
  import { startCheckWorker } from './check/check-worker.ts';
  import { Checker } from './check/checker.ts';
  import ConstraintPane from './check/ConstraintPane.svelte';
  import { LiveCheck } from './check/live-check.svelte.ts';
  import { KINDS, type Constraint, type Span } from './constraint.ts';
  import DropZone from './controls/DropZone.svelte';
  import { ignoreSlips } from './controls/ignore-slips.ts';
  import ExamplesMenu from './examples/ExamplesMenu.svelte';
  import ExportButton from './export/ExportButton.svelte';
  import Masthead from './Masthead.svelte';
  import DroppedModel from './model/DroppedModel.svelte';
  import ModelPicker from './model/ModelPicker.svelte';
  import { Models, type ModelsOptions } from './model/models.svelte.ts';
  import { isGguf } from './model/picked-gguf.ts';
  import Panes from './Panes.svelte';
  import GeneratePane from './run/GeneratePane.svelte';
  import type { Mode } from './run/mode.ts';
  import TestPane from './test-pane/TestPane.svelte';
  import './theme.css';
  import Notices from './workspace/Notices.svelte';
  import { openFile } from './workspace/open.ts';
  import ShareButton from './workspace/ShareButton.svelte';
  import type { WorkspaceStore } from './workspace/store.svelte.ts';
  import { undoOnKey } from './workspace/undo-keys.ts';
  import UndoButtons from './workspace/UndoButtons.svelte';
  import type { Draft } from './workspace/workspace.ts';
  import WorkspaceMenu from './workspace/WorkspaceMenu.svelte';

  interface Props extends Omit<ModelsOptions, 'onselect'> {
    store: WorkspaceStore;
    /** Inside another page there is one workspace, and the landmarks and the main heading are that page's. */
    embedded?: boolean;
    /** The address that share links start with. Without one there is no Share. */
    linkBase?: string;
    /** The module that an exported tag loads. Without one there is no Export. */
    elementUrl?: string;
    /** Shown beneath the panes. */
    footer?: Component<{ models: Models; isRunning: boolean }>;
    /** What strings are quoted from, if that is not the prompt. */
    source?: string;
    readonly?: boolean;
    theme?: 'light' | 'dark' | 'auto';
    /** The mode to open in. */
    mode?: Mode;
    onmode?: (mode: Mode) => void;
    onmodelchange?: (model: string) => void;
    /** The draft on screen has been edited, replaced or switched. */
    onchange?: (draft: Draft) => void;
    ondiagnostics?: (diagnostics: Diagnostic[]) => void;
    onevent?: ComponentProps<typeof GeneratePane>['onevent'];
  }

  const props: Props = $props();
  const { linkBase, elementUrl, readonly = false, theme = 'auto', onevent } = $derived(props);

  // These are read once.
  const { model, hub, device, ondevice, store, embedded = false } = untrack(() => ({ ...props }));
  const models = new Models({ model, hub, device, ondevice, onselect: (id) => props.onmodelchange?.(id) });
  const checker = new Checker(startCheckWorker);
  const check = new LiveCheck(checker);

  const { kind, drafts, settings } = $derived(store.workspace);
  const { id: workspaceId, linkModel } = $derived(store.view.open);
  const draft = $derived(drafts[kind]);
  const { constraint, tests } = $derived(draft);
  // Spans belong to one text, so they go when it changes.
  let highlight: Span[] = $derived(constraint && []);
  let mode: Mode = $state(untrack(() => props.mode) ?? 'prompt');
  let panes: Panes;
  let droppedModel: DroppedModel;
  let constraintPane: ConstraintPane | undefined = $state();
  let generatePane: GeneratePane | undefined = $state();
  const isRunning = $derived(generatePane?.isBusy() ?? false);

  /** Answers when the run has ended, or with false if none began. */
  export async function run(signal?: AbortSignal): Promise<boolean> {
    // The form must be on show first, or it could not point at a faulty field.
    await panes.show('generate');
    return !signal?.aborted && Boolean(await generatePane?.run());
  }

  export async function stop(): Promise<void> {
    await generatePane?.stop();
  }

  export function selectModel(id: string): void {
    if (id !== models.selected) models.select(id);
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

  function switchMode(wanted: Mode): void {
    props.onmode?.((mode = wanted));
  }

  function restore({ question, settings, model }: Asking): void {
    const { kind } = question.constraint;
    const change = { kind, settings, drafts: { ...drafts, [kind]: { ...drafts[kind], ...question } } };
    store.replace(
      change,
      'restoring the batch’s prompt',
      'Restored the batch’s constraint, prompt and settings.',
    );
    if (model) selectModel(model);
  }

  async function openFiles(files: File[]): Promise<void> {
    const verdicts = await Promise.all(files.map(isGguf));
    const ggufs = files.filter((_, index) => verdicts[index]);
    if (ggufs.length > 0) return droppedModel.take(ggufs);
    if (files.length === 0) return;
    if (!embedded && files.length === 1 && isSheet(files[0])) {
      await panes.show('generate');
      return generatePane?.takeSheet(files[0]);
    }
    await panes.show('constraint');
    await constraintPane?.open(files[0], ...files.slice(1));
  }

  async function runOnShortcut(event: KeyboardEvent): Promise<void> {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    if ((event.target as Element).closest('dialog')) return;
    event.preventDefault();
    // A download that is announced in a hidden pane is not announced.
    const mustReadFirst = generatePane?.hidesDownload();
    await panes.show('generate');
    if (!mustReadFirst) generatePane?.runByShortcut();
  }

  let shownId = untrack(() => workspaceId);
  $effect(() => {
    const [id, model] = [workspaceId, linkModel];
    untrack(() => {
      models.suggest(model);
      if (id !== shownId) switchMode('prompt');
      shownId = id;
    });
  });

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
    checker.dispose();
    models.dispose();
  });
</script>

<!-- Focusable, so that the shortcuts still work after a click on blank space. -->
<!-- svelte-ignore a11y_no_static_element_interactions -->
<div
  class="bridle"
  part="frame"
  data-theme={theme}
  tabindex="-1"
  {@attach ignoreSlips}
  onkeydown={runOnShortcut}
  onkeydowncapture={(event) => readonly || undoOnKey(event, store)}
>
  <DropZone
    wanted={embedded
      ? 'a GGUF model or a constraint'
      : 'a GGUF model, a constraint, a workspace or a CSV file'}
    disabled={readonly}
    onfiles={openFiles}
  >
    <Masthead {embedded}>
      {#snippet work()}
        {#if !readonly}
          {#if !embedded}<WorkspaceMenu {store} />{/if}
          <ExamplesMenu {store} />
          <UndoButtons {store} />
        {/if}
      {/snippet}
      {#snippet model()}<ModelPicker {models} disabled={isRunning} />{/snippet}
      {#snippet outlets()}
        {#if linkBase}<ShareButton entry={store.view.open} model={models.selected} base={linkBase} />{/if}
        {#if elementUrl}<ExportButton
            question={draft}
            {settings}
            model={models.selected}
            {hub}
            {checker}
            {elementUrl}
          />{/if}
      {/snippet}
      <Notices {store} />
      <DroppedModel bind:this={droppedModel} {models} {isRunning} />
    </Masthead>
    <Panes
      bind:this={panes}
      {embedded}
      opensOn={props.mode === 'batch' ? 'generate' : 'constraint'}
      constraint={constraintStep}
      test={testStep}
      generate={generateStep}
    />
    {#if props.footer}<props.footer {models} {isRunning} />{/if}
  </DropZone>
</div>

{#snippet constraintStep()}
  <!-- Keyed, so that the editor's own undo cannot bring one workspace's text into another. -->
  {#key workspaceId}
    <ConstraintPane
      bind:this={constraintPane}
      {constraint}
      {check}
      {highlight}
      {readonly}
      onchange={(constraint) => editDraft({ constraint })}
      onkind={(kind) => store.showKind(kind)}
      onopen={openConstraint}
      onfile={(file) => openFiles([file])}
      onworkspacefile={embedded ? undefined : (file) => openFile(store, file)}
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
    {workspaceId}
    {draft}
    {settings}
    source={props.source}
    {models}
    {check}
    {checker}
    {readonly}
    {mode}
    onmode={embedded ? undefined : switchMode}
    onrestore={restore}
    ondraft={editDraft}
    onsettings={(settings) => store.edit({ settings })}
    onhighlight={(spans) => (highlight = spans)}
    {onevent}
  />
{/snippet}

<style>
  .bridle {
    position: relative;
    container-type: inline-size;
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow: auto;
    outline: none;
  }
</style>
