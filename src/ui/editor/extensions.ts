import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { json } from '@codemirror/lang-json';
import { bracketMatching } from '@codemirror/language';
import { nextDiagnostic, previousDiagnostic } from '@codemirror/lint';
import type { Extension } from '@codemirror/state';
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import type { Kind } from '../constraint.ts';
import { appearance } from './appearance.ts';
import { gbnfLanguage } from './gbnf-language.ts';
import { keepScriptedSelection } from './keep-scripted-selection.ts';
import { regexLanguage } from './regex-language.ts';

const languages: Record<Kind, Extension> = {
  gbnf: gbnfLanguage,
  schema: json(),
  regex: regexLanguage,
  tools: json(),
};

export function editorExtensions(kind: Kind, label: string): Extension {
  return [
    languages[kind],
    appearance,
    keepScriptedSelection,
    lineNumbers(),
    history(),
    bracketMatching(),
    highlightActiveLine(),
    highlightSpecialChars(),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ 'aria-label': label }),
    // Tab is left unbound, so that it moves the focus on. Mod-Enter belongs to Run.
    keymap.of([
      ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'),
      ...historyKeymap,
      { key: 'F8', run: nextDiagnostic, shift: previousDiagnostic },
    ]),
  ];
}
