import { messageOf } from '../../request/engine-error.ts';
import { parseDocument, stamped, type WorkspaceDocument } from './document.ts';

const PREFIX = 'bridle.workspace.';
const LAST_OPEN = 'bridle.last-open';
const MAX_MARKS = 16;

type Area = Pick<Storage, 'getItem' | 'setItem' | 'removeItem' | 'key' | 'length'>;

/** Read at each use, because a browser that denies storage throws at the very mention of it. */
export interface Areas {
  readonly localStorage: Area;
  readonly sessionStorage: Area;
}

/** Damaged, or from a newer version. It stays where it is until the user deletes it. */
export interface Unreadable {
  text: string;
  reason: string;
}

export type Stored = { document: WorkspaceDocument } | Unreadable;

export const randomId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/**
 * One tab's view of the saved workspaces, a key for each. Any method throws what the storage throws.
 *
 * Tabs cannot lock storage, so two may write at the same moment and each believe that it won. A record therefore
 * has `marks`, one for the latest write of each tab that it builds on, by which the loser finds out.
 */
export class WorkspaceStorage {
  readonly #areas: Areas;
  readonly #tab = randomId();
  #writes = 0;
  /** Each record as this tab last took or wrote it, with the mark if it wrote it. */
  readonly #seen = new Map<string, { text: string; mark?: string }>();

  constructor(areas: Areas) {
    this.#areas = areas;
  }

  ids(): string[] {
    const area = this.#areas.localStorage;
    const keys = Array.from({ length: area.length }, (_, index) => area.key(index) ?? '');
    return keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  }

  /** Whether another tab has written the record since this one took or wrote it. */
  changed(id: string): boolean {
    const text = this.#text(id);
    return text !== null && text !== this.#seen.get(id)?.text;
  }

  /** Whether another tab wrote the record without having seen this one's last write. */
  overwritten(id: string): boolean {
    const mark = this.#seen.get(id)?.mark;
    return mark !== undefined && !marksIn(this.#text(id)).includes(mark);
  }

  /** Reads a record, for later writes to build on. */
  take(id: string): Stored {
    const text = this.#text(id) ?? '';
    this.#seen.set(id, { text });
    try {
      return { document: parseDocument(text) };
    } catch (error) {
      return { text, reason: messageOf(error) };
    }
  }

  write(id: string, document: WorkspaceDocument): void {
    const mark = `${this.#tab}.${++this.#writes}`;
    const others = marksIn(this.#seen.get(id)?.text).filter((each) => !each.startsWith(`${this.#tab}.`));
    const text = JSON.stringify({ ...stamped(document), marks: [...others, mark].slice(-MAX_MARKS) });
    this.#areas.localStorage.setItem(PREFIX + id, text);
    this.#seen.set(id, { text, mark });
  }

  remove(id: string): void {
    this.#areas.localStorage.removeItem(PREFIX + id);
    this.#seen.delete(id);
  }

  /** This tab's if it has been reloaded, and otherwise any tab's. */
  get lastOpen(): string | null {
    return this.#areas.sessionStorage.getItem(LAST_OPEN) ?? this.#areas.localStorage.getItem(LAST_OPEN);
  }

  set lastOpen(id: string) {
    this.#areas.sessionStorage.setItem(LAST_OPEN, id);
    this.#areas.localStorage.setItem(LAST_OPEN, id);
  }

  #text(id: string): string | null {
    return this.#areas.localStorage.getItem(PREFIX + id);
  }
}

function marksIn(text: string | null | undefined): string[] {
  try {
    return JSON.parse(text ?? '').marks.map(String);
  } catch {
    return [];
  }
}
