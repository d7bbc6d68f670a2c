import {
  acceptCompletion,
  autocompletion,
  completionKeymap,
  selectedCompletion,
} from '@codemirror/autocomplete';
import { Facet, Prec, StateEffect } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { goToRule } from './actions.ts';
import { completeGbnf } from './completion.ts';
import { gbnfHover } from './hover.ts';
import { outlineOf } from './outline-of.ts';

export { ACTIONS } from './actions.ts';

const installed = Facet.define<true>();

const goToRuleOnClick = EditorView.domEventHandlers({
  mousedown(event, view) {
    const at = (event.ctrlKey || event.metaKey) && event.button === 0 ? view.posAtCoords(event) : null;
    if (at === null || !outlineOf(view.state).nameAt(at)) return false;
    view.focus();
    return goToRule(view, at) === undefined;
  },
});

/** Enter after a name that is already whole means a new line, even if the list is still open. */
function acceptUnlessTyped(view: EditorView): boolean {
  const { state } = view;
  const typed = outlineOf(state).nameAt(state.selection.main.head)?.text;
  return selectedCompletion(state)?.label !== typed && acceptCompletion(view);
}

const services = [
  installed.of(true),
  autocompletion({ override: [completeGbnf], icons: false, defaultKeymap: false }),
  Prec.high(
    keymap.of([
      { key: 'Enter', run: (view) => selectedCompletion(view.state) !== null && acceptUnlessTyped(view) },
      { key: 'Tab', run: acceptCompletion },
      ...completionKeymap.filter(({ key }) => key !== 'Enter'),
    ]),
  ),
  gbnfHover,
  goToRuleOnClick,
];

/** Adds completion, hover and Ctrl-click to an editor of GBNF, unless it has them. */
export function installServices(view: EditorView): void {
  if (view.state.facet(installed).length === 0)
    view.dispatch({ effects: StateEffect.appendConfig.of(services) });
}
