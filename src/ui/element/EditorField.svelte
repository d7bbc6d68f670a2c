<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import { startCheckWorker } from '../check/check-worker.ts';
  import { Checker } from '../check/checker.ts';
  import { LiveCheck } from '../check/live-check.svelte.ts';
  import Problems from '../check/Problems.svelte';
  import { sameConstraint } from '../constraint.ts';
  import { ignoreSlips } from '../controls/ignore-slips.ts';
  import Editor from '../editor/Editor.svelte';
  import '../theme.css';
  import type { EditorHost, FieldState } from './editor-view.svelte.ts';

  const { field, onchange, onchecked }: { field: FieldState } & Omit<EditorHost, 'read'> = $props();

  const constraint = $derived(field.constraint);
  const readonly = $derived(field.readonly || field.disabled);
  const check = new LiveCheck(new Checker(startCheckWorker));
  const { report } = $derived(check);
  // Whether an empty field is a fault is for its form to say.
  const diagnostics = $derived(report?.constraint.source === '' ? [] : report?.diagnostics);
  let editor: Editor;

  /** A label, or `focus()`, lands on the first thing that can take the focus, and that is the scroller. */
  function passFocusOn({ target }: FocusEvent): void {
    if (!(target instanceof HTMLElement) || !target.matches('.cm-scroller')) return;
    target.querySelector<HTMLElement>('.cm-content')?.focus({ preventScroll: true });
  }

  $effect(() => {
    if (report) untrack(() => onchecked(report.constraint, diagnostics ?? []));
  });

  onDestroy(() => {
    check.dispose();
    check.checker.dispose();
  });
</script>

<div class="bridle" part="frame" data-theme={field.theme} inert={field.disabled} {@attach ignoreSlips}>
  <div class="text" onfocusin={passFocusOn}>
    <Editor bind:this={editor} {constraint} {check} {readonly} {onchange} />
  </div>
  <div class="problems" hidden={constraint.source === ''}>
    <Problems
      {diagnostics}
      stale={!report || !sameConstraint(report.constraint, constraint)}
      onselect={(span) => editor.select(span)}
      onfix={readonly ? undefined : (fix) => editor.applyFix(fix)}
    />
  </div>
</div>

<style>
  .bridle {
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow: hidden;
  }

  .bridle:has(.text:focus-within) {
    outline: 2px solid var(--bridle-accent);
    outline-offset: -1px;
  }

  .text {
    flex: 1;
    min-height: 0;
  }

  .problems:not([hidden]) {
    display: flex;
    flex: none;
    flex-direction: column;
    max-height: 40%;
    border-top: 1px solid var(--bridle-border);
  }
</style>
