import type { Expression } from '../../../ir/expression.ts';
import { LIMITS } from '../../../ir/limits.ts';
import { readRegex } from '../../regex/index.ts';
import { isError, quote } from '../../../ir/diagnostic.ts';
import { isObject } from '../document/json.ts';
import type { SchemaPlace } from '../document/place.ts';
import type { Compilation } from '../values/compilation.ts';
import { parseDecimal, type Decimal } from '../values/decimal.ts';
import type { Formula } from '../values/formula.ts';
import type { Values } from '../values/values.ts';

const AUTOMATON_STEPS_PER_WORK = 8;
const MOST_DIGITS = 400;

/** What reading keywords needs, beyond the operations on sets. */
export interface KeywordReader extends Compilation {
  /** The subschema at a place, not yet worked out. */
  formulaOf(place: SchemaPlace): Formula;
  /** What `$ref` or its kin names. Reports it if there is nothing. */
  targetOf(reference: SchemaPlace): SchemaPlace | undefined;
  /** `tracking` is set under an `unevaluated…` keyword, which needs to know every branch that passed. */
  valuesOf(formula: Formula, tracking?: boolean): Values;
  /** What `x-quote` strings are spans of. */
  readonly source: string | undefined;
  readonly patterns: Map<string, ReturnType<typeof readRegex>>;
}

/** A number given as a string, as Gemini's SDKs and YAML 1.1 write some. */
export function isNumeral(value: unknown): value is string {
  return typeof value === 'string' && /^[+-]?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(value);
}

// Each of these takes a keyword that may be absent. One of the wrong type is reported and then treated as absent.

export function readCount({ report }: KeywordReader, place: SchemaPlace | undefined): number | undefined {
  if (!place) return undefined;
  const value = isNumeral(place.value) ? Number(place.value) : place.value;
  if (typeof value !== 'number' || !Number.isInteger(value) || value < 0)
    return report.invalid(place, 'a whole number, 0 or more');
  // Generators write 2 ** 31 - 1 and the like for "no limit". The lower bound is sound, and as far out of reach.
  if (value <= LIMITS.count || `${place.key}`.startsWith('max')) return Math.min(value, LIMITS.count);
  return report.error('limit_count', place, `is above the count limit of ${LIMITS.count}.`);
}

/** With all the digits that were written. */
export function readNumber(
  { report }: Pick<KeywordReader, 'report'>,
  place: SchemaPlace | undefined,
): Decimal | undefined {
  if (!place) return undefined;
  const { source } = place;
  const numeral = isNumeral(place.value) ? place.value : undefined;
  const value = numeral ? Number(numeral) : place.value;
  if (typeof value !== 'number' || !Number.isFinite(value)) return report.invalid(place, 'a finite number');
  const written = numeral ?? (source.isValueExact ? undefined : source.writtenNumber(place.path));
  const [mantissa, exponent = 0] = written?.split(/e/i) ?? [''];
  if (mantissa.length + Math.abs(Number(exponent)) <= MOST_DIGITS) return parseDecimal(written ?? value);
  return report.error(
    'limit_digits',
    place,
    `has more than the limit of ${MOST_DIGITS} digits, written out.`,
  );
}

export function readFlag({ report }: KeywordReader, place: SchemaPlace | undefined): boolean {
  if (place && typeof place.value !== 'boolean') report.invalid(place, 'true or false');
  return place?.value === true;
}

export function readList(
  { report }: KeywordReader,
  place: SchemaPlace | undefined,
): SchemaPlace[] | undefined {
  return !place || Array.isArray(place.value) ? place?.children() : report.invalid(place, 'an array');
}

export function readMembers({ report }: KeywordReader, place: SchemaPlace | undefined): SchemaPlace[] {
  return (!place || isObject(place.value) ? place?.children() : report.invalid(place, 'an object')) ?? [];
}

export function readNames({ report }: KeywordReader, place: SchemaPlace | undefined): string[] {
  if (!place) return [];
  const { value } = place;
  const isNames = Array.isArray(value) && value.every((name) => typeof name === 'string');
  return isNames ? value : (report.invalid(place, 'an array of property names') ?? []);
}

/** The strings that hold a match of `pattern`. */
export function readPattern(
  { report, patterns }: KeywordReader,
  pattern: string,
  place: SchemaPlace,
): Expression | undefined {
  let reading = patterns.get(pattern);
  const onSteps = (steps: number): void => report.spend(steps / AUTOMATON_STEPS_PER_WORK, place);
  if (!reading)
    patterns.set(pattern, (reading = readRegex(pattern, { flags: 'u', match: 'anywhere', onSteps })));
  const warning = reading.findings.find(({ severity }) => severity === 'warning');
  if (warning) report.warning(warning.code, place, `may not mean what was intended: ${warning.message}`);
  return (
    reading.expression ??
    report.unsupported(place, `in ${quote(pattern)}: ${reading.findings.find(isError)?.message}`)
  );
}
