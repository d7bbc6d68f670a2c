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

/**
 * Reads stored settings. A missing field takes its default, and an unknown one is dropped. Ranges are left to the
 * form and the engine, because work is saved as it is typed.
 * @throws {TypeError} that names a field of the wrong type.
 */
export function readSettings(stored: unknown = {}): Settings {
  if (!isObject(stored)) throw wrongType('settings', 'an object');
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
    if (!Array.isArray(value)) throw wrongType(path, 'a list');
    return value.map((trigger, index) => readTrigger(`${path}[${index}]`, trigger));
  }
  if (typeof fallback === 'boolean') {
    if (typeof value !== 'boolean') throw wrongType(path, 'true or false');
  } else if (value !== null && !Number.isFinite(value)) throw wrongType(path, 'a number or null');
  return value;
}

function readTrigger(path: string, stored: unknown): TriggerSetting {
  if (!isObject(stored)) throw wrongType(path, 'an object');
  if (typeof stored.value !== 'string') throw wrongType(`${path}.value`, 'a string');
  return { type: readChoice(`${path}.type`, stored.type, TRIGGER_TYPES), value: stored.value };
}

function readChoice<Choice>(path: string, value: unknown, choices: readonly Choice[]): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  throw wrongType(path, `one of ${choices.map((choice) => `"${choice}"`).join(', ')}`);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function wrongType(path: string, expected: string): TypeError {
  return new TypeError(`"${path}" must be ${expected}.`);
}
