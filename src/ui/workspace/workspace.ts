import * as v from 'valibot';
import { TOOL_FORMAT_NAMES } from '../../grammar/frontends/tools/formats/index.ts';
import {
  aBoolean,
  aString,
  listOf,
  oneOf,
  openObject,
  type OutputOf,
  type SchemasOf,
} from '../../request/validate.ts';
import type { Constraint, Kind } from '../constraint.ts';
import type { RunSettings } from '../run/settings.ts';

/** Its kind is not read, but taken from the draft's place. */
const aConstraint = openObject({
  source: aString,
  ignoresUnsupported: v.optional(aBoolean),
  writesYaml: v.optional(aBoolean),
  toolFormat: v.optional(oneOf(...TOOL_FORMAT_NAMES)),
} satisfies SchemasOf<Omit<Constraint, 'kind'>>);

const aTestString = openObject({ text: aString, shouldMatch: aBoolean });
export type TestString = v.InferOutput<typeof aTestString>;

const texts = {
  system: v.optional(aString, ''),
  prompt: v.optional(aString, ''),
  tests: v.optional(listOf(aTestString), []),
};

/** What the user wrote for one kind of constraint. */
export interface Draft extends OutputOf<typeof texts> {
  constraint: Constraint;
}

export function aDraft(kind: Kind): v.GenericSchema<unknown, Draft> {
  const withKind = v.pipe(
    aConstraint,
    v.transform((stored) => ({ kind, ...stored })),
  );
  return openObject({ constraint: withKind, ...texts });
}

/** Plain JSON, replaced whole on each change. A draft for each kind, so that switching loses nothing. */
export interface Workspace {
  kind: Kind;
  drafts: Record<Kind, Draft>;
  settings: RunSettings;
}
