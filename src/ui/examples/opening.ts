import { defaultSettings } from '../run/settings.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { date } from './date.ts';
import { draftOf } from './example.ts';
import { extraction } from './extraction.ts';
import { person } from './person.ts';
import { shopping } from './shopping.ts';
import { weather } from './weather.ts';

/** What a new workspace holds, so that no editor is ever empty. */
export const openingWorkspace: Workspace = {
  kind: 'gbnf',
  drafts: {
    gbnf: draftOf(person),
    schema: draftOf(extraction),
    regex: draftOf(date),
    lark: draftOf(shopping),
    tools: draftOf(weather),
  },
  settings: defaultSettings,
};
