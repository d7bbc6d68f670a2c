import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, type DecorationSet } from '@codemirror/view';
import type { Span } from '../constraint.ts';

const OUTER = Decoration.mark({ class: 'cm-openRule' });
const INNERMOST = Decoration.mark({ class: 'cm-activeRule' });

const setMarks = StateEffect.define<DecorationSet>();

export const highlightField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? marks.map(changes),
  // Outer, so that colours and matched brackets cannot cut a mark into several boxes.
  provide: (field) => EditorView.outerDecorations.from(field),
});

/** Marks the spans, outermost first, and brings the last into view. */
export function showHighlight(view: EditorView, spans: readonly Span[]): void {
  const shown = spans.filter(({ from, to }) => from < to && to <= view.state.doc.length);
  if (shown.length === 0 && view.state.field(highlightField).size === 0) return;
  const marks = shown.map(({ from, to }, index) =>
    (index === shown.length - 1 ? INNERMOST : OUTER).range(from, to),
  );
  view.dispatch({ effects: setMarks.of(Decoration.set(marks, true)) });
  if (shown.length === 0) return;
  // CodeMirror's own scrolling would move the page around the editor too.
  const { top } = view.lineBlockAt(shown[shown.length - 1].from);
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (top < scrollTop || top > scrollTop + clientHeight - 2 * view.defaultLineHeight)
    view.scrollDOM.scrollTop = top - clientHeight / 3;
}
