import { openingWorkspace } from '../examples/opening.ts';
import { MAX_NAME_LENGTH, type WorkspaceDocument } from './document.ts';
import { advance, startHistory, type History } from './history.ts';
import { randomId, type WorkspaceStorage, type Unreadable } from './workspace-storage.ts';
import type { Workspace } from './workspace.ts';

/** The same in every tab, so that two tabs of a first visit share one workspace. */
const FIRST_ID = 'first';

export interface Entry {
  id: string;
  name: string;
  history: History<Workspace>;
  /** `untouched` is an opening example or a link, which is worth saving only once it is edited. */
  state: 'untouched' | 'unsaved' | 'saved';
  /** The model that its link named. It is selected only while this workspace is open, and is never stored. */
  linkModel?: string;
}

/** Something that another tab did to a workspace. */
export type News = { type: 'conflict'; name: string; copy: string } | { type: 'deleted'; name: string };

export function workspaceOf({ kind, drafts, settings }: WorkspaceDocument): Workspace {
  return { kind, drafts: { ...openingWorkspace.drafts, ...drafts }, settings };
}

export function documentOf({ name, history }: Entry): WorkspaceDocument {
  return { name, ...history.present };
}

/** Every workspace, in memory, so that the page works alike with storage, with full storage and with none. */
export class Library {
  readonly entries = new Map<string, Entry>();
  readonly unreadable = new Map<string, Unreadable>();
  /** What the storage threw at the last `sync`. */
  fault: unknown;
  readonly #storage: WorkspaceStorage | undefined;
  readonly #opening: Workspace;
  #openId = '';
  #rememberedId = '';
  /** After that, another tab may still show a deleted workspace of the first id. */
  #isFirstVisit = true;

  constructor(storage?: WorkspaceStorage, opening: Workspace = openingWorkspace) {
    this.#storage = storage;
    this.#opening = opening;
    this.#withStorage((storage) => {
      this.#openId = storage.lastOpen ?? '';
      for (const id of storage.ids()) this.#follow(storage, id);
      this.#isFirstVisit = !this.#openId && storage.ids().length === 0;
    });
  }

  get open(): Entry {
    return this.entries.get(this.#openId) ?? this.#openAnother();
  }

  switchTo(id: string): void {
    if (this.entries.has(id)) this.#openId = id;
  }

  change(change: Partial<Omit<Entry, 'id'>>): void {
    this.entries.set(this.open.id, { ...this.open, state: 'unsaved', ...change });
  }

  add(name: string, history: History<Workspace>, state: Entry['state'], id = randomId()): Entry {
    const entry = { id, name: this.freeName(name), history, state };
    this.entries.set(id, entry);
    return entry;
  }

  remove(id: string): void {
    this.entries.delete(id);
    this.unreadable.delete(id);
    // What another tab has only just written is not what the user chose to delete.
    this.#withStorage((storage) => storage.changed(id) || storage.remove(id));
  }

  /** The name, with a number if another workspace has it. */
  freeName(wanted: string, exceptId?: string): string {
    const taken = new Set(
      [...this.entries.values()].filter(({ id }) => id !== exceptId).map(({ name }) => name),
    );
    const stem = wanted.trim() || 'Untitled';
    for (let number = 1; ; number++) {
      const suffix = number > 1 ? ` ${number}` : '';
      const name = stem.slice(0, MAX_NAME_LENGTH - suffix.length) + suffix;
      if (!taken.has(name)) return name;
    }
  }

  /** Takes in what other tabs saved, then saves this one's changes. Where both changed, this one's become a copy. */
  sync(): News[] {
    const news: News[] = [];
    this.#withStorage((storage) => {
      const stored = new Set(storage.ids());
      for (const id of stored) if (storage.changed(id)) news.push(...this.#follow(storage, id));
      for (const id of this.unreadable.keys()) if (!stored.has(id)) this.unreadable.delete(id);
      for (const entry of this.entries.values()) {
        if (entry.state === 'saved' && !stored.has(entry.id)) news.push(...this.#forget(entry));
      }
      this.#save(storage);
    });
    return news;
  }

  #save(storage: WorkspaceStorage): void {
    // One that is too large must not keep the others from being saved.
    for (const entry of this.entries.values()) {
      if (entry.state !== 'unsaved') continue;
      try {
        storage.write(entry.id, documentOf(entry));
        this.entries.set(entry.id, { ...entry, state: 'saved' });
      } catch (error) {
        this.fault = error;
      }
    }
    if (this.open.state === 'saved' && this.#openId !== this.#rememberedId) {
      storage.lastOpen = this.#rememberedId = this.#openId;
    }
  }

  #follow(storage: WorkspaceStorage, id: string): News[] {
    const mine = this.entries.get(id);
    const lost = mine?.state === 'unsaved' || storage.overwritten(id);
    const stored = storage.take(id);
    this.unreadable.delete(id);
    if ('reason' in stored) {
      this.entries.delete(id);
      this.unreadable.set(id, stored);
      return mine ? [this.#keepCopy(mine)] : [];
    }
    const workspace = workspaceOf(stored.document);
    const history = mine && !lost ? followed(mine.history, workspace) : startHistory(workspace);
    this.entries.set(id, { id, name: stored.document.name || 'Untitled', history, state: 'saved' });
    return mine && lost ? [this.#keepCopy(mine)] : [];
  }

  #keepCopy({ id, name, history }: Entry): News {
    const copy = this.add(`${name} (this tab)`, history, 'unsaved');
    if (id === this.#openId) this.#openId = copy.id;
    return { type: 'conflict', name, copy: copy.name };
  }

  #forget(entry: Entry): News[] {
    if (entry.id !== this.#openId) {
      this.entries.delete(entry.id);
      return [];
    }
    this.change({ state: 'untouched' });
    return [{ type: 'deleted', name: entry.name }];
  }

  #openAnother(): Entry {
    const id = this.#isFirstVisit ? FIRST_ID : randomId();
    this.#isFirstVisit = false;
    const [entry = this.add('My workspace', startHistory(this.#opening), 'untouched', id)] =
      this.entries.values();
    this.#openId = entry.id;
    return entry;
  }

  #withStorage(use: (storage: WorkspaceStorage) => unknown): void {
    this.fault = undefined;
    try {
      if (this.#storage) use(this.#storage);
    } catch (error) {
      this.fault = error;
    }
  }
}

const OTHER_TAB = 'the changes from another tab';

/** A run of another tab's changes is one step to undo. */
function followed(history: History<Workspace>, present: Workspace): History<Workspace> {
  return history.past.at(-1)?.label === OTHER_TAB
    ? { ...history, present, future: [] }
    : advance(history, present, OTHER_TAB);
}
