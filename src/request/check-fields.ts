import { closest, distance } from 'fastest-levenshtein';
import { EngineError } from './engine-error.ts';

export interface FieldRule {
  /** Completes the sentence "The field must be …". */
  expected: string;
  test: (value: unknown) => boolean;
}

export type FieldRules<T> = Record<keyof T, FieldRule>;

const MAX_TYPO_DISTANCE = 3;
const MAX_QUOTED_LENGTH = 40;

export const aString: FieldRule = { expected: 'a string', test: (value) => typeof value === 'string' };

export const aBoolean: FieldRule = { expected: 'true or false', test: (value) => typeof value === 'boolean' };

export const anArray: FieldRule = { expected: 'an array', test: Array.isArray };

export const anObject: FieldRule = { expected: 'an object', test: isRecord };
export const someText: FieldRule = {
  expected: 'a non-empty string of whole characters',
  test: (value) => typeof value === 'string' && value !== '' && value.isWellFormed(),
};

export const aToken: FieldRule = {
  expected: 'a token id or some text',
  test: (value) => someText.test(value) || anIntegerFrom(0).test(value),
};

export const anAbortSignal: FieldRule = {
  expected: 'an AbortSignal',
  test: (value) => isRecord(value) && typeof value.throwIfAborted === 'function',
};

export function aNumber(expected: string, test: (value: number) => boolean = () => true): FieldRule {
  return { expected, test: (value) => Number.isFinite(value) && test(value as number) };
}

export function anIntegerFrom(min: number): FieldRule {
  return aNumber(`an integer of ${min} or more`, (value) => Number.isInteger(value) && value >= min);
}

export function oneOf(...choices: string[]): FieldRule {
  return {
    expected: `one of ${choices.map(describe).join(', ')}`,
    test: (value) => choices.includes(value as string),
  };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function invalidRequest(message: string): EngineError {
  return new EngineError('invalid_request', message);
}

export function checkField(name: string, value: unknown, rule: FieldRule): void {
  if (!rule.test(value)) throw invalidRequest(`"${name}" must be ${rule.expected}, not ${describe(value)}.`);
}

/** Returns a copy. */
export function checkItems<T>(name: string, items: readonly T[], rule: FieldRule): T[] {
  const copy = [...items];
  copy.forEach((item, index) => checkField(`${name}[${index}]`, item, rule));
  return copy;
}

/**
 * Returns the fields that are set; `null` and `undefined` mean the default. An unknown field is refused,
 * because dropping a misspelt constraint would give free output with no warning.
 */
export function checkFields<T>(name: string, input: unknown, rules: FieldRules<T>, prefix = ''): Partial<T> {
  checkField(name, input, anObject);
  const fields = Object.entries(input as object).filter(([, value]) => value !== undefined && value !== null);
  for (const [key, value] of fields) {
    if (!Object.hasOwn(rules, key)) {
      throw invalidRequest(`Unknown field "${prefix}${key}".${suggest(key, Object.keys(rules))}`);
    }
    checkField(prefix + key, value, rules[key as keyof T]);
  }
  return Object.fromEntries(fields) as Partial<T>;
}

function suggest(key: string, known: string[]): string {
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
