import { closest, distance } from 'fastest-levenshtein';
import * as v from 'valibot';
import { isRecord } from './is-record.ts';
import { field, invalidRequest, words, type Path, type Wording } from './wording.ts';

// The message of every schema here and elsewhere completes the sentence "The field must be …".

/** Holds the entries of a schema to an interface: one for each field, and none that takes what the field does not. */
export type SchemasOf<T> = { [Name in keyof T]-?: v.GenericSchema<T[Name], unknown> };

export type OutputOf<Entries extends v.ObjectEntries> = v.InferOutput<v.ObjectSchema<Entries, undefined>>;
type InputOf<Entries extends v.ObjectEntries> = v.InferInput<v.ObjectSchema<Entries, undefined>>;
export type SchemaOf<Entries extends v.ObjectEntries> = v.GenericSchema<InputOf<Entries>, OutputOf<Entries>>;

const MAX_TYPO_DISTANCE = 3;
const MAX_QUOTED_LENGTH = 40;

export const aString = v.string('a string');
export const aBoolean = v.boolean('true or false');
export const anArray = v.custom<unknown[]>(Array.isArray, 'an array');
export const anObject = v.custom<Record<string, unknown>>(isRecord, 'an object');
export const anAbortSignal = v.custom<AbortSignal>(
  (value) => isRecord(value) && typeof value.throwIfAborted === 'function',
  'an AbortSignal',
);

export const someText = v.custom<string>(isSomeText, 'a non-empty string of whole characters');
export const aToken = v.custom<number | string>(
  (value) => isSomeText(value) || (Number.isInteger(value) && (value as number) >= 0),
  'a token id or some text',
);

function isSomeText(value: unknown): boolean {
  return typeof value === 'string' && value !== '' && value.isWellFormed();
}

export function aNumber(min = -Infinity, max = Infinity): v.GenericSchema<number> {
  const expected = min === -Infinity ? 'a finite number' : `a number ${describeRange(min, max)}`;
  return v.pipe(v.number(expected), v.finite(expected), v.minValue(min, expected), v.maxValue(max, expected));
}

export function anInteger(min: number, max = Infinity): v.GenericSchema<number> {
  const expected = `an integer ${describeRange(min, max)}`;
  return v.pipe(
    v.number(expected),
    v.integer(expected),
    v.minValue(min, expected),
    v.maxValue(max, expected),
  );
}

function describeRange(min: number, max: number): string {
  return max === Infinity ? `of ${min} or more` : `from ${min} to ${max}`;
}

export function oneOf<const Choice extends string>(...choices: Choice[]): v.GenericSchema<Choice> {
  return v.picklist(choices, `one of ${choices.map(describe).join(', ')}`);
}

export function listOf<Input, Output>(
  item: v.GenericSchema<Input, Output>,
): v.GenericSchema<Input[], Output[]> {
  return v.array(item, 'an array');
}

export function nonEmptyListOf<Input, Output>(
  item: v.GenericSchema<Input, Output>,
  expected: string,
): v.GenericSchema<Input[], Output[]> {
  return v.pipe(v.array(item, expected), v.nonEmpty(expected));
}

/**
 * An object in which `null` and `undefined` mean the default. An unknown field is refused, because dropping a
 * misspelt constraint would give free output with no warning.
 */
export function closedObject<Entries extends v.ObjectEntries>(entries: Entries): SchemaOf<Entries> {
  const schema: v.GenericSchema = v.pipe(
    anObject,
    v.transform((given) => Object.fromEntries(Object.entries(given).filter(([, value]) => value != null))),
    v.strictObject(entries, ({ input }) => suggest(String(input), Object.keys(entries))),
  );
  return schema as SchemaOf<Entries>;
}

/** An object whose unknown fields are dropped. */
export function openObject<Entries extends v.ObjectEntries>(entries: Entries): SchemaOf<Entries> {
  const schema: v.GenericSchema = v.pipe(anObject, v.object(entries));
  return schema as SchemaOf<Entries>;
}

interface Subject {
  /** Where the input lies within a larger one. */
  at?: Path;
  /** What a whole input is called. */
  name?: string;
  refuse?: (wording: Wording) => Error;
}

/** Returns a copy of `input` with its defaults, or throws a sentence about its first fault. */
export function validate<Output>(
  schema: v.GenericSchema<unknown, Output>,
  input: unknown,
  { at = [], name = 'request', refuse = invalidRequest }: Subject = {},
): Output {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;

  const [{ type, path: steps = [], input: given, message }] = result.issues;
  const path = [...at, ...steps.map(({ key }) => key as string | number)];
  const subject = path.length > 0 ? field(...path) : `"${name}"`;
  const isAboutKey = steps.at(-1)?.origin === 'key' && (type === 'object' || type === 'strict_object');
  if (!isAboutKey) throw refuse(words`${subject} must be ${message}, not ${describe(given)}.`);
  throw refuse(
    given === undefined ? words`${subject} is missing.` : words`Unknown field ${subject}.${message}`,
  );
}

function suggest(key: string, known: string[]): string {
  if (key.length > MAX_QUOTED_LENGTH) return '';
  const nearest = closest(key, known);
  const isTypo = distance(key, nearest) <= Math.min(MAX_TYPO_DISTANCE, key.length / 2);
  return isTypo ? ` Did you mean "${nearest}"?` : '';
}

function describe(value: unknown): string {
  if (typeof value === 'string') {
    return JSON.stringify(value.length > MAX_QUOTED_LENGTH ? `${value.slice(0, MAX_QUOTED_LENGTH)}…` : value);
  }
  if (Array.isArray(value)) return value.length === 0 ? 'an empty array' : 'an array';
  if (typeof value === 'function') return 'a function';
  return isRecord(value) ? 'an object' : String(value);
}
