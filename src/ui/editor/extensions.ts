import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { nextDiagnostic, previousDiagnostic } from '@codemirror/lint';
import { Compartment, EditorState, type Extension } from '@codemirror/state';
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from '@codemirror/view';
import { KINDS, type Constraint, type Kind } from '../constraint.ts';
import { appearance } from './appearance.ts';
import { GBNF_COMMANDS, type CommandName } from './commands.ts';
import { highlightField } from './highlight.ts';
import { keepScriptedSelection } from './keep-scripted-selection.ts';
import { languageOf, languageSlot } from './languages.ts';

const PLACEHOLDERS: Record<Kind, string> = {
  gbnf: 'root ::= "yes" | "no"',
  schema: 'A JSON Schema, as JSON or YAML',
  regex: 'A pattern for the whole answer, with no slashes',
  lark: 'start: "yes" | "no"',
  tools: 'An array of tools in OpenAI’s shape, as JSON or YAML',
};

const lock = new Compartment();

export function setReadonly(view: EditorView, readonly: boolean): void {
  if (view.state.readOnly !== readonly)
    view.dispatch({ effects: lock.reconfigure(EditorState.readOnly.of(readonly)) });
}

export function editorExtensions(constraint: Constraint, run: (name: CommandName) => void): Extension {
  const { kind } = constraint;
  const commandKeys = (kind === 'gbnf' ? Object.entries(GBNF_COMMANDS) : []).map(([name, { key }]) => ({
    key,
    run: () => (run(name as CommandName), true),
  }));
  return [
    languageSlot(languageOf(constraint)),
    lock.of([]),
    appearance,
    keepScriptedSelection,
    highlightField,
    lineNumbers(),
    history(),
    bracketMatching(),
    highlightActiveLine(),
    highlightSpecialChars(),
    placeholder(PLACEHOLDERS[kind]),
    EditorView.lineWrapping,
    // The tab index tells checkers such as axe that the keyboard can scroll it.
    EditorView.contentAttributes.of({ 'aria-label': KINDS[kind].noun, tabindex: '0' }),
    // Tab is left unbound, so that it moves the focus on. Mod-Enter belongs to Run.
    keymap.of([
      ...commandKeys,
      ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'),
      ...historyKeymap,
      { key: 'F8', run: nextDiagnostic, shift: previousDiagnostic },
    ]),
  ];
}
