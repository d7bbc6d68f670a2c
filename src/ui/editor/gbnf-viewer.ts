import { standardKeymap } from '@codemirror/commands';
import { EditorState } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import type { Attachment } from 'svelte/attachments';
import { appearance } from './appearance.ts';
import { gbnfLanguage } from './gbnf-language.ts';

/** Shows GBNF that cannot be edited. Only the lines in view are drawn, so it may be of any length. */
export function gbnfViewer(doc: string, label: string): Attachment {
  return (parent) => {
    const extensions = [
      gbnfLanguage,
      appearance,
      lineNumbers(),
      keymap.of(standardKeymap),
      EditorState.readOnly.of(true),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
    ];
    const view = new EditorView({ parent, doc, extensions });
    return () => view.destroy();
  };
}
