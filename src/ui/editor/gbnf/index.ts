import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletion,
} from '@codemirror/autocomplete';
import { EditorState, Facet, Prec, StateEffect } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { goToRule } from './actions.ts';
import { completeGbnf } from './completion.ts';
import { gbnfHover } from './hover.ts';
import { sourceIndexOf } from './source-index-of.ts';

export { ACTIONS } from './actions.ts';

const installed = Facet.define<true>();

const goToRuleOnClick = EditorView.domEventHandlers({
  mousedown(event, view) {
    const at = (event.ctrlKey || event.metaKey) && event.button === 0 ? view.posAtCoords(event) : null;
    if (at === null || !sourceIndexOf(view.state).nameAt(at)) return false;
    view.focus();
    return goToRule(view, at) === undefined;
  },
});

function acceptFirstOrSelected(view: EditorView): boolean {
  return (
    (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) && acceptCompletion(view)
  );
}

/** A pattern such as `list` has a cursor in each place of a name. Only one is drawn, so moving it ends the others. */
const linkedPlaces = [
  EditorState.allowMultipleSelections.of(true),
  EditorView.clickAddsSelectionRange.of(() => false),
  EditorState.transactionFilter.of((transaction) => {
    const { newSelection } = transaction;
    if (newSelection.ranges.length === 1 || !transaction.isUserEvent('select')) return transaction;
    return [transaction, { selection: newSelection.asSingle() }];
  }),
];

const services = [
  installed.of(true),
  // A line often ends in a name that is yet to be defined, and Enter must not swap it for a suggestion.
  autocompletion({ override: [completeGbnf], icons: false, selectOnOpen: false }),
  // Above a pattern's own Tab, which moves to its next place.
  Prec.highest(keymap.of([{ key: 'Tab', run: acceptFirstOrSelected }])),
  linkedPlaces,
  gbnfHover,
  goToRuleOnClick,
];

/** Adds completion, hover and Ctrl-click to an editor of GBNF, unless it has them. */
export function installServices(view: EditorView): void {
  if (view.state.facet(installed).length === 0)
    view.dispatch({ effects: StateEffect.appendConfig.of(services) });
}
