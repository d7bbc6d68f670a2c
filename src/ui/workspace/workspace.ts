import type { Constraint, Kind } from '../constraint.ts';
import type { Settings } from '../run/settings.ts';

export interface TestString {
  text: string;
  shouldMatch: boolean;
}

/** What the user wrote for one kind of constraint. */
export interface Draft {
  constraint: Constraint;
  system: string;
  prompt: string;
  tests: TestString[];
}

/** Plain JSON, replaced whole on each change. A draft for each kind, so that switching loses nothing. */
export interface Workspace {
  kind: Kind;
  drafts: Record<Kind, Draft>;
  settings: Settings;
}
