import { listAt, mustBe, objectAt, textAt } from '../workspace/fields.ts';

export const TRIGGER_TYPES = ['word', 'pattern', 'pattern_full', 'token'] as const;
export const TOOL_CHOICES = ['auto', 'required', 'none'] as const;

export interface TriggerSetting {
  type: (typeof TRIGGER_TYPES)[number];
  /** An empty one is a row that has yet to be filled in, and has no effect. */
  value: string;
}

/** Plain JSON. A null number is an empty field, which leaves the choice to the engine. */
export interface Settings {
  temperature: number | null;
  seed: number | null;
  maxTokens: number | null;
  contextSize: number | null;
  topK: number | null;
  topP: number | null;
  minP: number | null;
  repeatPenalty: number | null;
  presencePenalty: number | null;
  frequencyPenalty: number | null;
  unconstrained: boolean;
  /** Not for tools, whose prose is free already. */
  triggers: TriggerSetting[];
  thinking: boolean;
  reasoningBudget: number | null;
  /** Describes a schema in the prompt. */
  showSchema: boolean;
  jumpForward: boolean;
  closeInTime: boolean;
  toolChoice: (typeof TOOL_CHOICES)[number];
  parallelToolCalls: boolean;
}

export const defaultSettings: Settings = {
  temperature: 0,
  seed: null,
  maxTokens: 256,
  contextSize: null,
  topK: null,
  topP: null,
  minP: null,
  repeatPenalty: null,
  presencePenalty: null,
  frequencyPenalty: null,
  unconstrained: false,
  triggers: [],
  thinking: false,
  reasoningBudget: null,
  showSchema: true,
  jumpForward: true,
  closeInTime: true,
  toolChoice: 'auto',
  parallelToolCalls: false,
};

export function filledTriggers({ triggers }: Settings): TriggerSetting[] {
  return triggers.filter(({ value }) => value !== '');
}

/**
 * Reads stored settings. A missing field takes its default, and an unknown one is dropped. Ranges are left to the
 * form and the engine, because work is saved as it is typed.
 * @throws {TypeError} that names a field of the wrong type.
 */
export function readSettings(value: unknown = {}): Settings {
  const stored = objectAt('settings', value);
  const entries = Object.entries(defaultSettings).map(([name, fallback]) => [
    name,
    stored[name] === undefined ? fallback : readField(name, stored[name], fallback),
  ]);
  return Object.fromEntries(entries);
}

function readField(name: string, value: unknown, fallback: unknown): unknown {
  const path = `settings.${name}`;
  if (name === 'toolChoice') return readChoice(path, value, TOOL_CHOICES);
  if (name === 'triggers') {
    return listAt(path, value).map((trigger, index) => readTrigger(`${path}[${index}]`, trigger));
  }
  if (typeof fallback === 'boolean') {
    if (typeof value !== 'boolean') throw mustBe(path, 'true or false');
  } else if (value !== null && !Number.isFinite(value)) throw mustBe(path, 'a number or null');
  return value;
}

function readTrigger(path: string, stored: unknown): TriggerSetting {
  const fields = objectAt(path, stored);
  const value = textAt(`${path}.value`, fields.value);
  return { type: readChoice(`${path}.type`, fields.type, TRIGGER_TYPES), value };
}

function readChoice<Choice>(path: string, value: unknown, choices: readonly Choice[]): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  throw mustBe(path, `one of ${choices.map((choice) => `"${choice}"`).join(', ')}`);
}
