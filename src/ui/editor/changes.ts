import { isolateHistory } from '@codemirror/commands';
import type { EditorView } from '@codemirror/view';
import type { Edit } from '../../grammar/frontends/gbnf/editing/edit.ts';
import type { Fix } from '../../grammar/frontends/gbnf/editing/fixes.ts';

/** One edit that leaves the common start and end alone, and with them the cursor and the scroll. */
export function editBetween(before: string, after: string): Edit {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  // An edit may not cut a surrogate pair or a CRLF in two.
  if (/[\ud800-\udbff\r]/.test(after.charAt(head - 1))) head--;
  if (tail > 0 && /[\udc00-\udfff\n]/.test(after.charAt(after.length - tail))) tail--;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}

/** As one step of the undo history. */
export function applyEdits(view: EditorView, { edits, selection }: Omit<Fix, 'title'>): void {
  view.dispatch({
    changes: edits,
    selection: selection && { anchor: selection.from, head: selection.to },
    scrollIntoView: selection !== undefined,
    annotations: isolateHistory.of('full'),
  });
}
