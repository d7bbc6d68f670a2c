import type { Kind } from '../../constraint.ts';
import { defaultSettings, filledTriggers, type RunSettings } from '../settings.ts';

type NameOf<Type> = {
  [Name in keyof RunSettings]: RunSettings[Name] extends Type ? Name : never;
}[keyof RunSettings];

interface NumberSetting {
  name: NameOf<number | null>;
  label: string;
  title: string;
  placeholder: string;
  min?: number;
  max?: number;
  step?: 'any';
}

interface Switch {
  name: NameOf<boolean>;
  label: string;
  title: string;
  /** The one kind that it applies to. */
  kind?: Kind;
}

const A_SHARE = { min: 0, max: 1, step: 'any' } as const;

export const MAIN_NUMBERS: NumberSetting[] = [
  {
    name: 'temperature',
    label: 'Temperature',
    title: '0 always takes the likeliest allowed token; higher values vary more',
    placeholder: '0.8',
    min: 0,
    step: 'any',
  },
  {
    name: 'seed',
    label: 'Seed',
    title: 'The same seed and settings give the same text',
    placeholder: 'random',
    min: 0,
    max: 2 ** 32 - 1,
  },
  {
    name: 'maxTokens',
    label: 'Max tokens',
    title: 'The answer is cut short after this many tokens',
    placeholder: 'no limit',
    min: 1,
  },
  {
    name: 'contextSize',
    label: 'Context size',
    title: 'Room for the question and the answer, in tokens. A change reloads the model',
    placeholder: 'default',
    min: 2,
  },
];

const SAMPLER_NUMBERS: NumberSetting[] = [
  {
    name: 'topK',
    label: 'Top-k',
    title: 'Keeps this many of the likeliest tokens; 0 keeps all',
    placeholder: '40',
    min: 0,
  },
  {
    name: 'topP',
    label: 'Top-p',
    title: 'Keeps the likeliest tokens that together reach this probability',
    placeholder: '0.95',
    ...A_SHARE,
  },
  {
    name: 'minP',
    label: 'Min-p',
    title: 'Drops tokens less likely than this share of the likeliest',
    placeholder: '0.05',
    ...A_SHARE,
  },
  {
    name: 'repeatPenalty',
    label: 'Repeat penalty',
    title: 'Over 1, makes recent tokens less likely',
    placeholder: '1',
    min: 0.01,
    step: 'any',
  },
  {
    name: 'presencePenalty',
    label: 'Presence penalty',
    title: 'Subtracted once from the logit of a recent token',
    placeholder: '0',
    step: 'any',
  },
  {
    name: 'frequencyPenalty',
    label: 'Frequency penalty',
    title: 'Subtracted from a logit for each recent use of its token',
    placeholder: '0',
    step: 'any',
  },
];

const REASONING_BUDGET: NumberSetting = {
  name: 'reasoningBudget',
  label: 'Thinking budget',
  title: 'The reasoning is closed after this many tokens',
  placeholder: 'no limit',
  min: 0,
};

const SWITCHES: Switch[] = [
  {
    name: 'thinking',
    label: 'Think first',
    title: 'Lets a reasoning model think freely before it answers. Other models ignore it',
  },
  { name: 'jumpForward', label: 'Jump forward', title: 'Writes forced text without running the model' },
  {
    name: 'closeInTime',
    label: 'Close in time',
    title: 'Steers to a valid ending before the tokens run out',
  },
  {
    name: 'showSchema',
    label: 'Describe the schema to the model',
    title: 'Adds the fields and their descriptions to the prompt',
    kind: 'schema',
  },
  {
    name: 'parallelToolCalls',
    label: 'Parallel calls',
    title: 'Allows several calls in one reply',
    kind: 'tools',
  },
];

export const OVERRULED_LABELS: Record<RunSettings['whenOverruled'], string> = {
  auto: 'Fail for a copied number',
  report: 'Never fail',
  fail: 'Always fail',
};

export function labelOf(setting: string | number): string | undefined {
  const all = [...MAIN_NUMBERS, ...SAMPLER_NUMBERS, REASONING_BUDGET, ...SWITCHES];
  return all.find(({ name }) => name === setting)?.label;
}

export function switchesFor(kind: Kind): Switch[] {
  return SWITCHES.filter((entry) => (entry.kind ?? kind) === kind);
}

export function foldedNumbersFor({ thinking }: RunSettings): NumberSetting[] {
  return thinking ? [...SAMPLER_NUMBERS, REASONING_BUDGET] : SAMPLER_NUMBERS;
}

/** So that a setting which is out of sight is not forgotten. */
export function countFoldedChanges(settings: RunSettings, kind: Kind): number {
  const changed = [...foldedNumbersFor(settings), ...switchesFor(kind)].filter(
    ({ name }) => settings[name] !== defaultSettings[name],
  );
  const others =
    kind === 'tools'
      ? Number(settings.toolChoice !== defaultSettings.toolChoice)
      : filledTriggers(settings).length;
  return changed.length + others + Number(settings.whenOverruled !== defaultSettings.whenOverruled);
}
