<script lang="ts">
  import { KINDS, type Constraint, type Kind, type Span } from '../constraint.ts';
  import Banner from '../controls/Banner.svelte';
  import PaneHeading from '../controls/PaneHeading.svelte';
  import Switcher from '../controls/Switcher.svelte';
  import Editor from '../editor/Editor.svelte';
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
    /** A chosen file, which may be a model. Any other comes back to `open`. */
    onfile: (file: File) => void;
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
    onfile,
    onworkspacefile,
  }: Props = $props();

  let editor: Editor;
  let refusal: string | undefined = $state();

  export async function open(file: File, ...others: File[]): Promise<void> {
    if (others.length > 0) return void (refusal = 'Drop one file at a time.');
    const opened = await openFile(file, constraint.kind);
    refusal = undefined;
    if ('constraint' in opened) onopen(opened.constraint);
    else if ('refusal' in opened) refusal = opened.refusal;
    else if (onworkspacefile) onworkspacefile(opened.workspace);
    else refusal = `${file.name} was not opened: it is a workspace, and none are kept here.`;
  }

  function moveToItsKind(notation: string): void {
    const { source } = constraint;
    onopen({
      kind: notation === 'JSON' ? documentKind(source) : notation === 'Lark' ? 'lark' : 'gbnf',
      source,
    });
  }
</script>

<div class="constraint">
  <PaneHeading title="Constraint" step={1}>
    <Switcher
      label="Kind of constraint"
      options={KINDS}
      disabled={readonly}
      bind:selected={() => constraint.kind, onkind}
    />
  </PaneHeading>
  <Toolbar {constraint} {readonly} {onchange} oncommand={(name) => editor.run(name)} {onfile} />
  <div aria-live="assertive">
    {#if refusal}<Banner tone="error" text={refusal} ondismiss={() => (refusal = undefined)} />{/if}
  </div>
  <div class="shared">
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
  </div>
</div>

<style>
  .constraint {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 280px;
  }

  /* The editor and the problems share the height evenly, and each leaves to the other what it does not need. */
  .shared {
    display: grid;
    flex: 1;
    grid-template: minmax(80px, auto) minmax(104px, max-content) / minmax(0, 1fr);
    contain: size;
  }

  .shared:has(> :global(.tall)) {
    grid-template-rows: minmax(0, 2fr) minmax(0, 3fr);
  }

  .editor {
    min-height: 0;
  }
</style>
