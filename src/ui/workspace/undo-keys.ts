import type { Kind } from '../constraint.ts';
import type { WorkspaceStore } from './store.svelte.ts';
import type { Workspace } from './workspace.ts';

/** Whether going to `other` would change, or show, another kind than the one on screen. */
function concernsOtherKind({ kind, drafts }: Workspace, other: Workspace): boolean {
  const changed = (Object.keys(drafts) as Kind[]).filter((each) => drafts[each] !== other.drafts[each]);
  return changed.length > 0 ? changed.some((each) => each !== kind) : other.kind !== kind;
}

/**
 * Ctrl+Z and its redo keys, to be called in the capture phase. A text field undoes its own typing, but knows
 * nothing of a step such as loading an example, which changed several fields at once. In a field, the keys
 * never reach the work of another kind.
 */
export function undoOnKey(event: KeyboardEvent, store: WorkspaceStore): void {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !['z', 'y'].includes(key)) return;
  const target = event.target as HTMLElement;
  const redoes = key === 'y' || event.shiftKey;
  const { past, present, future } = store.view.open.history;
  const step = (redoes ? future : past).at(-1);
  const inField = target.isContentEditable || target.matches('input, textarea');
  // Once undoing has begun here it goes on here, since a field would take the last undo for typing.
  const undone = future.at(-1);
  const hasBegun = undone !== undefined && !concernsOtherKind(present, undone.state);
  const isBarred = inField && step !== undefined && concernsOtherKind(present, step.state);
  const leftToField = inField && !hasBegun && (isBarred || !step?.label);
  if (leftToField || target.closest('dialog')) return;
  event.preventDefault();
  event.stopPropagation();
  if (!step || isBarred) return;
  if (redoes) store.redo();
  else store.undo();
}
