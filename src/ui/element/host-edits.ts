import type { Constraint } from '../constraint.ts';
import { openingWorkspace } from '../examples/opening.ts';
import type { Draft, Workspace } from '../workspace/workspace.ts';

/** The page's words for the model. They stay when it changes the constraint. */
export type Prompts = Partial<Pick<Draft, 'system' | 'prompt'>>;

export function draftIn({ kind, drafts }: Workspace): Draft {
  return drafts[kind];
}

export function withDraft(workspace: Workspace, change: Partial<Draft>): Workspace {
  const draft = { ...draftIn(workspace), ...change };
  const { kind } = draft.constraint;
  return { ...workspace, kind, drafts: { ...workspace.drafts, [kind]: draft } };
}

/** An opening example's prompts and tests go when the page gives a constraint of its own. The user's stay. */
export function withConstraint(workspace: Workspace, constraint: Constraint, given: Prompts): Workspace {
  const shown = draftIn(workspace);
  const example = openingWorkspace.drafts[workspace.kind];
  const kept = (name: keyof Prompts): string =>
    shown[name] === example[name] && shown[name] !== given[name] ? '' : shown[name];
  const before = workspace.drafts[constraint.kind];
  const isExample = before.tests === openingWorkspace.drafts[constraint.kind].tests;
  return withDraft(workspace, {
    constraint: { ...before.constraint, ...constraint },
    system: kept('system'),
    prompt: kept('prompt'),
    tests: isExample ? [] : before.tests,
  });
}
