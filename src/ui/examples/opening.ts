import { defaultSettings } from '../run/settings.ts';
import type { Draft, Workspace } from '../workspace/workspace.ts';
import { date } from './date.ts';
import { draftOf } from './example.ts';
import { extraction } from './extraction.ts';
import { person } from './person.ts';
import { weather } from './weather.ts';

/** What a new workspace holds, so that no editor is ever empty. */
export const openingWorkspace: Workspace = {
  kind: 'gbnf',
  drafts: {
    gbnf: draftOf(person),
    schema: draftOf(extraction),
    regex: draftOf(date),
    tools: draftOf(weather),
  },
  settings: defaultSettings,
};

export type Initial = Partial<Draft>;

/** For an embed. A constraint of its own brings none of an example's prompt or tests with it. */
export function openingOn(initial: Initial = {}): Workspace {
  const base = initial.constraint ? { system: '', prompt: '', tests: [] } : openingWorkspace.drafts.gbnf;
  const {
    constraint = person.constraint,
    system = base.system,
    prompt = base.prompt,
    tests = base.tests,
  } = initial;
  const { kind } = constraint;
  const drafts = { ...openingWorkspace.drafts, [kind]: { constraint, system, prompt, tests } };
  return { ...openingWorkspace, kind, drafts };
}
