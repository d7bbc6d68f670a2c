import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';

/**
 * Browser automation focuses the editor and selects its text in one task. CodeMirror redraws just after a
 * focus, and on a busy page does so before `selectionchange` arrives, which loses that selection: the new
 * text is then added to the old. So the event is sent early.
 */
export const keepScriptedSelection: Extension = EditorView.domEventObservers({
  focus(_event, { dom }) {
    queueMicrotask(() => {
      const { ownerDocument } = dom;
      if (ownerDocument.getSelection()?.type !== 'Range') return;
      ownerDocument.dispatchEvent(new Event('selectionchange'));
    });
  },
});
