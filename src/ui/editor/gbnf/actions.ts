import { startCompletion } from '@codemirror/autocomplete';
import type { EditorView } from '@codemirror/view';
import { describeAt } from '../../../grammar/frontends/gbnf/editing/describe.ts';
import { formatGbnf } from '../../../grammar/frontends/gbnf/editing/format.ts';
import { SourceIndex } from '../../../grammar/frontends/gbnf/editing/source-index.ts';
import { renameObstacle, renameRule } from '../../../grammar/frontends/gbnf/editing/rename.ts';
import { quote } from '../../../grammar/ir/diagnostic.ts';
import type { Problem } from '../../check/checks.ts';
import { applyEdits, editBetween } from '../changes.ts';
import type { CommandName } from '../commands.ts';
import { sourceIndexOf } from './source-index-of.ts';

/** A name that is being asked for. `accept` returns why it will not do, or else renames. */
export interface Renaming {
  name: string;
  accept(newName: string): string | undefined;
}

/** What a command has to say, or to ask. */
export type Reply = string | Renaming | undefined;

/** `problems` checks the text as it now stands. */
type Action = (view: EditorView, problems: () => Promise<Problem[]>) => Reply | Promise<Reply>;

const NO_NAME = 'Put the cursor on the name of a rule first.';
const LOCKED = 'This grammar cannot be edited.';

export function goToRule(view: EditorView, at = view.state.selection.main.head): Reply {
  const sourceIndex = sourceIndexOf(view.state);
  const name = sourceIndex.nameAt(at);
  if (!name) return NO_NAME;
  const rule = sourceIndex.definitions.get(name.text);
  if (!rule) return `The rule ${quote(name.text)} is not defined.`;
  // From the definition itself, the way on is to where it is used.
  const target =
    rule.name === name ? sourceIndex.mentionsOf(name.text).find((use) => use !== name) : rule.name;
  if (!target) return `${quote(name.text)} is defined here, and used nowhere.`;
  view.dispatch({ selection: { anchor: target.span.from, head: target.span.to }, scrollIntoView: true });
}

function explain({ state }: EditorView): Reply {
  const { from } = state.selection.main;
  const description = describeAt(sourceIndexOf(state), from) ?? describeAt(sourceIndexOf(state), from - 1);
  if (!description) return 'Put the cursor on a name, an operator or an escape first.';
  const { text, definition } = description;
  return definition ? `\`${definition.replace(/\s*\n\s*/g, ' ')}\` ${text}` : text;
}

function rename(view: EditorView): Reply {
  const name = sourceIndexOf(view.state).nameAt(view.state.selection.main.head)?.text;
  if (name === undefined) return NO_NAME;
  const accept = (newName: string): string | undefined => {
    const change = renameRule(sourceIndexOf(view.state), name, newName);
    if ('refusal' in change) return change.refusal;
    applyEdits(view, change);
  };
  return renameObstacle(sourceIndexOf(view.state), name) ?? { name, accept };
}

async function fix(view: EditorView, problems: () => Promise<Problem[]>): Promise<Reply> {
  const { doc, selection } = view.state;
  const fixable = (await problems()).filter(({ fixes }) => fixes?.length);
  if (view.state.doc !== doc) return undefined;
  const { head } = selection.main;
  const line = doc.lineAt(head);
  const problem =
    fixable.find(({ from, to }) => from <= head && head <= to) ??
    fixable.find(({ from, to }) => from <= line.to && line.from <= to);
  if (!problem?.fixes) return 'No problem on this line has a quick fix.';
  applyEdits(view, problem.fixes[0]);
}

function format(view: EditorView): Reply {
  const before = sourceIndexOf(view.state);
  const result = formatGbnf(before.source);
  if ('refusal' in result) return result.refusal;
  if (result.text === before.source) return 'It is formatted already.';
  // The items are the same before and after, so the cursor can stay behind the one that it follows.
  const { head } = view.state.selection.main;
  const index = before.lexemes.findLastIndex(({ span }) => span.from < head);
  const at = index < 0 ? 0 : (new SourceIndex(result.text).lexemes.at(index)?.span.to ?? 0);
  applyEdits(view, { edits: [editBetween(before.source, result.text)], selection: { from: at, to: at } });
}

function editing(action: Action): Action {
  return (view, problems) => (view.state.readOnly ? LOCKED : action(view, problems));
}

export const ACTIONS: Record<CommandName, Action> = {
  complete: editing((view) => void startCompletion(view)),
  explain,
  goToRule: (view) => goToRule(view),
  rename: editing(rename),
  fix: editing(fix),
  format: editing(format),
};
