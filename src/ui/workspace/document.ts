import { messageOf } from '../../request/engine-error.ts';
import { KINDS, type Kind } from '../constraint.ts';
import { readSettings, type Settings } from '../run/settings.ts';
import { choiceAt, objectAt, textAt } from './fields.ts';
import { readDraft } from './read-draft.ts';
import type { Draft } from './workspace.ts';

const FORMAT = 'bridle-workspace';
export const VERSION = 1;
export const MAX_NAME_LENGTH = 80;

/** A workspace as storage, a file and a link all hold it. */
export interface WorkspaceDocument {
  name: string;
  kind: Kind;
  /** Has the draft of `kind`, and may have others. */
  drafts: Partial<Record<Kind, Draft>>;
  settings: Settings;
  /** A model to select. */
  model?: string;
}

/** Its message says why, and reads on from the name of what was to be opened. */
export class UnreadableError extends Error {}

export function madeByNewer(version: number): UnreadableError {
  return new UnreadableError(
    `was made by a newer Bridle (format ${version}; this page reads format ${VERSION}).`,
  );
}

/** The value to write as JSON. */
export function stamped(document: WorkspaceDocument): object {
  return { format: FORMAT, version: VERSION, ...document };
}

/** @throws {UnreadableError} */
export function parseDocument(json: string): WorkspaceDocument {
  try {
    return readDocument(JSON.parse(json));
  } catch (error) {
    throw error instanceof UnreadableError ? error : new UnreadableError(`is damaged: ${messageOf(error)}`);
  }
}

// Built field by field, so that no unknown key, `__proto__` included, gets in.
function readDocument(value: unknown): WorkspaceDocument {
  const stored = objectAt('workspace', value);
  if (stored.format !== FORMAT) throw new UnreadableError('is not a Bridle workspace.');
  if (typeof stored.version === 'number' && stored.version > VERSION) throw madeByNewer(stored.version);
  choiceAt('version', stored.version, [VERSION]);

  const kinds = Object.keys(KINDS) as Kind[];
  const kind = choiceAt('kind', stored.kind, kinds);
  const drafts = objectAt('drafts', stored.drafts);
  const present = kinds.filter((each) => each === kind || drafts[each] !== undefined);
  return {
    name: textAt('name', stored.name ?? '').slice(0, MAX_NAME_LENGTH),
    kind,
    drafts: Object.fromEntries(present.map((each) => [each, readDraft(each, drafts[each])])),
    settings: readSettings(stored.settings),
    ...(stored.model !== undefined && { model: textAt('model', stored.model) }),
  };
}

export const MAX_ROWS = 1000;

/** For what comes from other people, where each row is drawn on the page. @throws {UnreadableError} */
export function refuseLongLists({ drafts, settings }: WorkspaceDocument): void {
  const lists = [settings.triggers, ...Object.values(drafts).map(({ tests }) => tests)];
  if (lists.some(({ length }) => length > MAX_ROWS)) {
    throw new UnreadableError(`has over ${MAX_ROWS} test strings or triggers, which is the limit.`);
  }
}
