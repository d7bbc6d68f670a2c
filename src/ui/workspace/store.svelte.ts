import type { Kind } from '../constraint.ts';
import { advance, redo, startHistory, undo, type History } from './history.ts';
import { Library, type Entry, type News } from './library.ts';
import type { Notice } from './notice.ts';
import type { WorkspaceStorage, Unreadable } from './workspace-storage.ts';
import type { Workspace } from './workspace.ts';

const SAVE_EVERY_MS = 200;
/** A large workspace is saved less often, so that saving leaves time to type. Leaving the page saves at once. */
const SAVE_PAUSE = { timesItsCost: 30, mostMs: 2000 };
/** A longer pause in typing starts a new step to undo. */
const STEP_PAUSE_MS = 1000;

interface View {
  open: Entry;
  entries: Entry[];
  unreadable: [id: string, Unreadable][];
  fault: unknown;
}

/** The page's reactive view of a Library, and what the user can do to it. With no storage, nothing is stored. */
export class WorkspaceStore {
  notice: Notice | undefined = $state.raw();
  readonly #library: Library;
  readonly #onleavelink: (() => void) | undefined;
  #view: View;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #typedAt = -Infinity;
  #syncMs = 0;
  /** The workspace that a link opened, until it is saved or left. */
  #linkId: string | undefined;

  constructor(options: { storage?: WorkspaceStorage; opening?: Workspace; onleavelink?: () => void } = {}) {
    this.#library = new Library(options.storage, options.opening);
    this.#onleavelink = options.onleavelink;
    this.#view = $state.raw(this.#look());
  }

  get view(): View {
    return this.#view;
  }

  get workspace(): Workspace {
    return this.#view.open.history.present;
  }

  /** A small change, such as a key press. */
  edit(change: Partial<Workspace>): void {
    const { history } = this.#library.open;
    const present = { ...history.present, ...change };
    if (isSame(present, history.present)) return;
    const continues = performance.now() - this.#typedAt < STEP_PAUSE_MS;
    this.#step(continues ? { ...history, present } : advance(history, present));
    this.#typedAt = performance.now();
  }

  /** A change that replaces work, and is a step of its own. `label` reads on from "Undo". */
  replace(change: Partial<Workspace>, label: string, text: string): void {
    const { history } = this.#library.open;
    this.#step(advance(history, { ...history.present, ...change }, label));
    this.notice = { tone: 'info', text, undoes: true };
  }

  /** Loses nothing, so it is no step. */
  showKind(kind: Kind): void {
    const { history } = this.#library.open;
    this.#step({ ...history, present: { ...history.present, kind } });
  }

  undo(): void {
    if (this.notice?.undoes !== undefined) this.notice = undefined;
    this.#step(undo(this.#library.open.history));
  }

  redo(): void {
    this.#step(redo(this.#library.open.history));
  }

  switchTo(id: string): void {
    this.#library.switchTo(id);
    this.notice = undefined;
    this.#typedAt = -Infinity;
    this.sync();
  }

  create(name: string, workspace: Workspace): void {
    this.switchTo(this.#library.add(name, startHistory(workspace), 'unsaved').id);
  }

  /** Opens it beside the saved ones. It is saved once it is edited; until then the link holds it. */
  visit(name: string, workspace: Workspace, linkModel?: string): void {
    const entry = Object.assign(this.#library.add(name, startHistory(workspace), 'untouched'), { linkModel });
    this.#linkId = entry.id;
    this.switchTo(this.#linkId);
  }

  rename(name: string): void {
    this.#library.change({ name: this.#library.freeName(name, this.#library.open.id) });
    this.sync();
  }

  remove(id: string): void {
    this.#library.remove(id);
    this.switchTo(this.#library.open.id);
  }

  /** Saves now, and takes in what other tabs have saved. */
  sync(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const before = this.#library.open.history;
    const start = performance.now();
    for (const news of this.#library.sync()) this.notice = { tone: 'warning', text: describe(news) };
    this.#syncMs = performance.now() - start;
    const { id, state, history } = this.#library.open;
    if (history !== before) this.#endStep();
    this.#view = this.#look();
    if (this.#linkId && (id !== this.#linkId || state === 'saved')) {
      this.#linkId = undefined;
      this.#onleavelink?.();
    }
  }

  #step(history: History<Workspace>): void {
    this.#endStep();
    this.#library.change({ history });
    this.#view = this.#look();
    const pauseMs = Math.min(this.#syncMs * SAVE_PAUSE.timesItsCost, SAVE_PAUSE.mostMs);
    this.#timer ??= setTimeout(() => this.sync(), Math.max(SAVE_EVERY_MS, pauseMs));
  }

  #endStep(): void {
    this.#typedAt = -Infinity;
    if (this.notice?.undoes) this.notice = { ...this.notice, undoes: false };
  }

  #look(): View {
    const { open, entries, unreadable, fault } = this.#library;
    const sorted = [...entries.values()].sort((a, b) => a.name.localeCompare(b.name));
    return { open, entries: sorted, unreadable: [...unreadable], fault };
  }
}

/** For JSON data. What an edit left alone is the same object, and so is not read. */
function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object') return false;
  return Object.keys({ ...a, ...b }).every((key) => isSame(Reflect.get(a, key), Reflect.get(b, key)));
}

function describe(news: News): string {
  return news.type === 'conflict'
    ? `Another tab changed “${news.name}” at the same time. Both are kept: yours is now “${news.copy}”.`
    : `Another tab deleted “${news.name}”. Edit it here to save it again.`;
}
