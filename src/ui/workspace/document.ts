import * as v from 'valibot';
import { messageOf } from '../../request/engine-error.ts';
import { anObject, aString, oneOf, openObject, validate } from '../../request/validate.ts';
import { field, spell, words, type Wording } from '../../request/wording.ts';
import { KINDS, type Kind } from '../constraint.ts';
import { storedSettings } from '../run/settings.ts';
import { aDraft, type Draft } from './workspace.ts';

const FORMAT = 'bridle-workspace';
export const VERSION = 1;
export const MAX_NAME_LENGTH = 80;

const kinds = Object.keys(KINDS) as Kind[];

const someDrafts: v.GenericSchema<unknown, Partial<Record<Kind, Draft>>> = openObject(
  Object.fromEntries(kinds.map((kind) => [kind, v.optional(aDraft(kind))])),
);

const aDocument = openObject({
  name: v.pipe(
    v.nullish(aString, ''),
    v.transform((name) => name.slice(0, MAX_NAME_LENGTH)),
  ),
  kind: oneOf(...kinds),
  /** Has the draft of `kind`, and may have others. */
  drafts: someDrafts,
  settings: v.optional(storedSettings, {}),
  /** A model to select. */
  model: v.optional(aString),
});

/** A workspace as storage, a file and a link all hold it. */
export type WorkspaceDocument = v.InferOutput<typeof aDocument>;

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

function readDocument(value: unknown): WorkspaceDocument {
  const refuse = (wording: Wording): Error => new UnreadableError(`is damaged: ${spell(wording)}`);
  const { format, version } = validate(anObject, value, { name: 'workspace', refuse });
  if (format !== FORMAT) throw new UnreadableError('is not a Bridle workspace.');
  if (typeof version === 'number' && version > VERSION) throw madeByNewer(version);
  validate(v.literal(VERSION, `${VERSION}`), version, { at: ['version'], refuse });

  const document = validate(aDocument, value, { refuse });
  if (!document.drafts[document.kind]) throw refuse(words`${field('drafts', document.kind)} is missing.`);
  return document;
}

export const MAX_ROWS = 1000;

/** For what comes from other people, where each row is drawn on the page. @throws {UnreadableError} */
export function refuseLongLists({ drafts, settings }: WorkspaceDocument): void {
  const lists = [settings.triggers, ...Object.values(drafts).map(({ tests }) => tests)];
  if (lists.some(({ length }) => length > MAX_ROWS)) {
    throw new UnreadableError(`has over ${MAX_ROWS} test strings or triggers, which is the limit.`);
  }
}
