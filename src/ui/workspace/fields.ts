// Each takes a field's path and its stored value, and throws a TypeError that names the path.

export function mustBe(path: string, expected: string): TypeError {
  return new TypeError(`"${path}" must be ${expected}.`);
}

export function objectAt(path: string, value: unknown): Record<string, unknown> {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw mustBe(path, 'an object');
  return value as Record<string, unknown>;
}

export function listAt(path: string, value: unknown): unknown[] {
  if (!Array.isArray(value)) throw mustBe(path, 'a list');
  return value;
}

export function textAt(path: string, value: unknown): string {
  if (typeof value !== 'string') throw mustBe(path, 'a string');
  return value;
}

export function choiceAt<Choice>(path: string, value: unknown, choices: readonly Choice[]): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  throw mustBe(path, choices.map((choice) => JSON.stringify(choice)).join(' or '));
}
