<script lang="ts">
  import { setDiagnostics } from '@codemirror/lint';
  import { EditorView } from '@codemirror/view';
  import { onMount } from 'svelte';
  import type { Report } from '../check/live-check.svelte.ts';
  import type { Constraint } from '../constraint.ts';
  import { editorExtensions } from './extensions.ts';

  interface Props {
    label: string;
    /** The text that the editor opens on. From then on the editor owns it. */
    initial: Constraint;
    report: Report | undefined;
    onchange: (source: string) => void;
  }

  const { label, initial, report, onchange }: Props = $props();

  let parent: HTMLElement;
  let view: EditorView | undefined = $state.raw();

  onMount(() => {
    const { kind, source } = initial;
    const reportEdits = EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) onchange(state.doc.toString());
    });
    view = new EditorView({ parent, doc: source, extensions: [editorExtensions(kind, label), reportEdits] });
    return () => view?.destroy();
  });

  $effect(() => {
    if (!view || report?.constraint.source !== view.state.doc.toString()) return;
    const marks = report.diagnostics.map(({ from, to, severity, message }) => ({
      from,
      to,
      severity,
      message,
    }));
    view.dispatch(setDiagnostics(view.state, marks));
  });

  export function select(from: number, to: number): void {
    if (!view) return;
    // The span may come from a report on a longer, earlier text.
    const { length } = view.state.doc;
    view.dispatch({
      selection: { anchor: Math.min(from, length), head: Math.min(to, length) },
      scrollIntoView: true,
    });
    view.focus();
  }
</script>

<div bind:this={parent}></div>

<style>
  div {
    height: 100%;
    overflow: hidden;
  }
</style>
