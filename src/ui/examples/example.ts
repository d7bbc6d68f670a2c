import type { Constraint } from '../constraint.ts';
import { defaultSettings } from '../run/settings.ts';
import type { Draft, Workspace } from '../workspace/workspace.ts';

export interface Example {
  title: string;
  /** What it shows, in a few words. */
  about: string;
  constraint: Constraint;
  system?: string;
  prompt: string;
  matches: string[];
  fails: string[];
  /** A sentence for the page, where going further takes more than the smallest model. */
  needs?: string;
}

export function draftOf({ constraint, system = '', prompt, matches, fails }: Example): Draft {
  const tests = [
    ...matches.map((text) => ({ text, shouldMatch: true })),
    ...fails.map((text) => ({ text, shouldMatch: false })),
  ];
  return { constraint, system, prompt, tests };
}

/** It runs on the default settings. The context size stays, since changing it would reload the model. */
export function withExample({ drafts, settings }: Workspace, example: Example): Workspace {
  const { kind } = example.constraint;
  return {
    kind,
    drafts: { ...drafts, [kind]: draftOf(example) },
    settings: { ...defaultSettings, contextSize: settings.contextSize },
  };
}
