import type { WorkspaceStore } from './store.svelte.ts';

/**
 * Ctrl+Z and its redo keys, to be called in the capture phase. A text field undoes its own typing, but knows
 * nothing of a step such as loading an example, which changed several fields at once.
 */
export function undoOnKey(event: KeyboardEvent, store: WorkspaceStore): void {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !['z', 'y'].includes(key)) return;
  const target = event.target as HTMLElement;
  const redoes = key === 'y' || event.shiftKey;
  const { past, future } = store.view.open.history;
  const step = (redoes ? future : past).at(-1);
  const inField = target.isContentEditable || target.matches('input, textarea');
  // Once undoing has begun here it goes on here, since a field would take the last undo for typing.
  const leftToField = inField && !step?.label && future.length === 0;
  if (leftToField || target.closest('dialog')) return;
  event.preventDefault();
  event.stopPropagation();
  if (!step) return;
  if (redoes) store.redo();
  else store.undo();
}
