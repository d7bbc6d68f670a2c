<script lang="ts">
  import type { Constraint, Kind, Span } from '../constraint.ts';
  import Banner from '../controls/Banner.svelte';
  import PaneHeading from '../controls/PaneHeading.svelte';
  import Editor from '../editor/Editor.svelte';
  import KindSwitcher from './KindSwitcher.svelte';
  import type { LiveCheck } from './live-check.svelte.ts';
  import { documentKind, openFile } from './open-file.ts';
  import Toolbar from './Toolbar.svelte';
  import Views from './Views.svelte';

  interface Props {
    constraint: Constraint;
    check: LiveCheck;
    /** Outermost rule first. */
    highlight?: Span[];
    readonly?: boolean;
    onchange: (constraint: Constraint) => void;
    onkind: (kind: Kind) => void;
    /** An opened or dropped file, or "Edit as GBNF". Its kind may differ from the present one. */
    onopen: (constraint: Constraint) => void;
    onworkspacefile?: (file: File) => void;
  }

  const {
    constraint,
    check,
    highlight = [],
    readonly = false,
    onchange,
    onkind,
    onopen,
    onworkspacefile,
  }: Props = $props();

  let editor: Editor;
  let refusal: string | undefined = $state();
  let isOver = $state(false);

  async function open(file: File): Promise<void> {
    const opened = await openFile(file, constraint.kind);
    refusal = undefined;
    if ('constraint' in opened) onopen(opened.constraint);
    else if ('refusal' in opened) refusal = opened.refusal;
    else if (onworkspacefile) onworkspacefile(opened.workspace);
    else refusal = `${file.name} was not opened: it is a workspace, and none are kept here.`;
  }

  /** In the capture phase, or the editor would paste the file in at the pointer. */
  function takeFiles(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    isOver = event.type === 'dragover' && !readonly;
    if (event.type !== 'drop' || readonly) return;
    const { files } = event.dataTransfer;
    if (files.length === 1) void open(files[0]);
    else refusal = 'Drop one file at a time.';
  }

  function moveToItsKind(): void {
    const { source } = constraint;
    onopen({ kind: documentKind(source), source });
  }
</script>

<!-- svelte-ignore a11y_no_static_element_interactions -->
<div
  class="constraint"
  ondragovercapture={takeFiles}
  ondropcapture={takeFiles}
  ondragleave={() => (isOver = false)}
>
  <PaneHeading title="Constraint" step={1}>
    <KindSwitcher bind:kind={() => constraint.kind, onkind} />
  </PaneHeading>
  <Toolbar {constraint} {readonly} {onchange} oncommand={(name) => editor.run(name)} onfile={open} />
  <div aria-live="assertive">
    {#if refusal}<Banner tone="error" text={refusal} ondismiss={() => (refusal = undefined)} />{/if}
  </div>
  <div class="editor">
    <Editor bind:this={editor} {constraint} {check} {highlight} {readonly} {onchange} />
  </div>
  <Views
    {constraint}
    {check}
    {highlight}
    onselect={(span) => editor.select(span)}
    onfix={readonly ? undefined : (fix) => editor.applyFix(fix)}
    onmove={readonly ? undefined : moveToItsKind}
    onopen={readonly ? undefined : onopen}
  />
  {#if isOver}<p>Drop to open</p>{/if}
</div>

<style>
  .constraint {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 280px;
  }

  .editor {
    flex: 1;
    min-height: 0;
  }

  p {
    position: absolute;
    inset: 6px;
    z-index: 300;
    display: grid;
    place-items: center;
    margin: 0;
    border: 2px dashed var(--bridle-accent);
    border-radius: 8px;
    background: color-mix(in srgb, var(--bridle-surface) 90%, transparent);
    font-size: 15px;
    font-weight: 600;
    pointer-events: none;
  }
</style>
