import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletion,
} from '@codemirror/autocomplete';
import { Facet, Prec, StateEffect } from '@codemirror/state';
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

const services = [
  installed.of(true),
  // A line often ends in a name that is yet to be defined, and Enter must not swap it for a suggestion.
  autocompletion({ override: [completeGbnf], icons: false, selectOnOpen: false }),
  Prec.high(keymap.of([{ key: 'Tab', run: acceptFirstOrSelected }])),
  gbnfHover,
  goToRuleOnClick,
];

/** Adds completion, hover and Ctrl-click to an editor of GBNF, unless it has them. */
export function installServices(view: EditorView): void {
  if (view.state.facet(installed).length === 0)
    view.dispatch({ effects: StateEffect.appendConfig.of(services) });
}
