import { messageOf } from '../../request/engine-error.ts';
import { UnreadableError, type WorkspaceDocument } from './document.ts';
import { fromFile } from './file.ts';
import { workspaceOf } from './library.ts';
import { fromFragment } from './link.ts';
import type { WorkspaceStore } from './store.svelte.ts';

// Both open a new workspace beside the others, so neither can overwrite anything.

export async function openFile(store: WorkspaceStore, file: File): Promise<void> {
  const document = await orReport(store, `“${file.name}”`, fromFile(file));
  if (!document) return;
  store.create(document.name, workspaceOf(document));
  store.notice = { tone: 'ok', text: `Imported as the workspace “${store.view.open.name}”.` };
}

/** Resolves with whether it could be opened. */
export async function openLink(store: WorkspaceStore, fragment: string): Promise<boolean> {
  const document = await orReport(store, 'This link', fromFragment(fragment));
  if (!document) return false;
  const { name, model } = document;
  store.visit(`${name || 'Untitled'} (shared)`, workspaceOf(document), model || undefined);
  const aboutModel = model
    ? ` It selects the model ${model} for this workspace alone, and does not fetch it until you run.`
    : '';
  store.notice = {
    tone: 'info',
    text: `Opened from a link, beside your own work. Edit it to keep a copy.${aboutModel}`,
  };
  return true;
}

async function orReport(
  store: WorkspaceStore,
  subject: string,
  reading: Promise<WorkspaceDocument>,
): Promise<WorkspaceDocument | undefined> {
  try {
    return await reading;
  } catch (error) {
    const reason =
      error instanceof UnreadableError ? error.message : `could not be read: ${messageOf(error)}`;
    store.notice = { tone: 'error', text: `${subject} ${reason}` };
  }
}
