import type { StandardSchemaV1 } from '@standard-schema/spec';
import { messageOf } from '../../request/engine-error.ts';
import { isRecord } from '../../request/is-record.ts';
import type { Validator } from '../../request/parse/parse-schema.ts';
import { ValidationError } from '../../request/validation-error.ts';

/**
 * What a Standard Schema makes of a value. Where it refuses a `bigint`, as `z.number()` does, it has asked for a
 * double, and is given the nearest.
 * @throws {ValidationError}
 */
export async function validateValue(validate: Validator, value: unknown, text: string): Promise<unknown> {
  let verdict: Awaited<ReturnType<Validator>>;
  try {
    verdict = await validate(value);
    const rounded = (verdict.issues ?? []).reduce((held, { path = [] }) => roundedAt(held, path), value);
    if (rounded !== value) verdict = await validate(rounded);
  } catch (cause) {
    throw new ValidationError(text, [{ message: messageOf(cause) }], { cause });
  }
  if (verdict.issues) throw new ValidationError(text, verdict.issues);
  return verdict.value;
}

/** Rounds every `bigint` at or below `path`. Returns `value` itself if there is none. */
function roundedAt(value: unknown, [step, ...rest]: NonNullable<StandardSchemaV1.Issue['path']>): unknown {
  if (typeof value === 'bigint') return Number(value);
  if (typeof value !== 'object' || value === null) return value;
  const wanted = isRecord(step) ? step.key : step;
  const members = Object.entries(value);
  const rounded = members.map(([key, member]) =>
    wanted === undefined || String(wanted) === key ? roundedAt(member, rest) : member,
  );
  if (rounded.every((member, index) => member === members[index][1])) return value;
  return Array.isArray(value)
    ? rounded
    : Object.fromEntries(members.map(([key], index) => [key, rounded[index]]));
}
