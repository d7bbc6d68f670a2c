import * as v from 'valibot';
import { aBoolean, aString, listOf, oneOf, openObject } from '../../request/validate.ts';

export const TRIGGER_TYPES = ['word', 'pattern', 'pattern_full', 'token'] as const;
export const WHEN_OVERRULED = ['auto', 'report', 'fail'] as const;
export const TOOL_CHOICES = ['auto', 'required', 'none'] as const;

/** One with an empty value is a row that has yet to be filled in, and has no effect. */
const aTrigger = openObject({ type: oneOf(...TRIGGER_TYPES), value: aString });
export type TriggerSetting = v.InferOutput<typeof aTrigger>;

/** Null is an empty field, which leaves the choice to the engine. */
const numberOrNull = v.nullable(v.custom<number>(Number.isFinite, 'a number or null'));
const emptyNumber = v.optional(numberOrNull, null);

export const settingFields = {
  temperature: v.optional(numberOrNull, 0),
  seed: emptyNumber,
  maxTokens: v.optional(numberOrNull, 256),
  contextSize: emptyNumber,
  topK: emptyNumber,
  topP: emptyNumber,
  minP: emptyNumber,
  repeatPenalty: emptyNumber,
  presencePenalty: emptyNumber,
  frequencyPenalty: emptyNumber,
  unconstrained: v.optional(aBoolean, false),
  /** Not for tools, whose prose is free already. */
  triggers: v.optional(listOf(aTrigger), []),
  thinking: v.optional(aBoolean, false),
  reasoningBudget: emptyNumber,
  /** Describes a schema in the prompt. */
  showSchema: v.optional(aBoolean, true),
  jumpForward: v.optional(aBoolean, true),
  closeInTime: v.optional(aBoolean, true),
  whenOverruled: v.optional(oneOf(...WHEN_OVERRULED), 'auto'),
  toolChoice: v.optional(oneOf(...TOOL_CHOICES), 'auto'),
  parallelToolCalls: v.optional(aBoolean, false),
};

/**
 * A missing field takes its default, and an unknown one is dropped. Ranges are left to the form and the engine,
 * because work is saved as it is typed.
 */
export const storedSettings = openObject(settingFields);

/** Plain JSON. */
export type RunSettings = v.InferOutput<typeof storedSettings>;

export const defaultSettings: RunSettings = v.parse(storedSettings, {});

export function filledTriggers({ triggers }: RunSettings): TriggerSetting[] {
  return triggers.filter(({ value }) => value !== '');
}
