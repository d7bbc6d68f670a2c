import { setDiagnostics, type Diagnostic } from '@codemirror/lint';
import type { EditorView } from '@codemirror/view';
import type { Fix } from '../../grammar/frontends/gbnf/editing/fixes.ts';
import type { Problem } from '../check/checks.ts';
import { quotedText } from './quoted-text.ts';

/** Errors come first. Marking all the faults of a pasted novel would block typing. */
const MOST_SQUIGGLES = 1000;

/** Without `onfix`, no fix is offered. */
export function showSquiggles(view: EditorView, problems: Problem[], onfix?: (fix: Fix) => void): void {
  const marks = problems
    .slice(0, MOST_SQUIGGLES)
    .map(({ from, to, severity, message, fixes }): Diagnostic => ({
      from,
      to,
      severity,
      message,
      renderMessage: () => quotedText(message),
      actions:
        onfix && fixes?.map((fix) => ({ name: fix.title.replaceAll('`', ''), apply: () => onfix(fix) })),
    }));
  view.dispatch(setDiagnostics(view.state, marks));
}
