import { ANY_CHARACTER, ANY_TEXT, repeat } from '../../../ir/build.ts';
import { quote } from '../../../ir/diagnostic.ts';
import type { Expression } from '../../../ir/expression.ts';
import { FORMAT_NAMES, formatSuperset, stringFormat } from '../../formats/index.ts';
import type { SchemaPlace } from '../document/place.ts';
import { decimal, ONE, parseDecimal } from '../values/decimal.ts';
import { ANY_NUMBER, intersectRanges, type Bound, type NumberRange } from '../values/numbers.ts';
import { intersectStrings, NO_STRINGS, type Strings } from '../values/strings.ts';
import { slipsBetween } from './near-misses.ts';
import { readCount, readFlag, readNumber, readPattern, type KeywordReader } from './reader.ts';

export const INTEGER: NumberRange = { step: ONE, integer: true };

function sizedIntegers(bits: bigint): [format: string, NumberRange][] {
  const between = (least: bigint, limit: bigint): NumberRange => ({
    ...INTEGER,
    min: bound(least),
    max: bound(limit - 1n),
  });
  const half = 1n << (bits - 1n);
  return [
    [`int${bits}`, between(-half, half)],
    [`uint${bits}`, between(0n, 2n * half)],
  ];
}

const bound = (units: bigint): Bound => ({ value: decimal(units, 0), exclusive: false });

const NUMBER_FORMATS = new Map<unknown, NumberRange>([
  ...[8n, 16n, 32n, 64n, 128n].flatMap(sizedIntegers),
  ['int', INTEGER],
  ['uint', { ...INTEGER, min: bound(0n) }],
  ['float', ANY_NUMBER],
  ['double', ANY_NUMBER],
]);

function readBounds(reader: KeywordReader, schema: SchemaPlace, side: 'min' | 'max'): NumberRange[] {
  const plain = readNumber(reader, schema.child(side === 'min' ? 'minimum' : 'maximum'));
  const strict = schema.child(side === 'min' ? 'exclusiveMinimum' : 'exclusiveMaximum');
  // In draft 4 the exclusive keyword is a flag on the plain one.
  const isFlag = typeof strict?.value === 'boolean';
  const exclusive = isFlag ? undefined : readNumber(reader, strict);
  return [
    ...(plain ? [{ [side]: { value: plain, exclusive: isFlag && readFlag(reader, strict) } }] : []),
    ...(exclusive ? [{ [side]: { value: exclusive, exclusive: true } }] : []),
  ];
}

export function readNumbers(reader: KeywordReader, schema: SchemaPlace): NumberRange[] {
  const conditions = [...readBounds(reader, schema, 'min'), ...readBounds(reader, schema, 'max')];
  const origin = schema.child('multipleOf');
  // A step such as 0.010000000000000000208 is the double for 0.01, printed in full.
  const isFraction = typeof origin?.value === 'number' && origin.value % 1 > 0;
  const step = isFraction ? parseDecimal(origin.value as number) : readNumber(reader, origin);
  if (step && step.units > 0n) conditions.push({ step, origin });
  else if (step) reader.report.invalid(origin as SchemaPlace, 'above 0');
  conditions.push(NUMBER_FORMATS.get(schema.child('format')?.value) ?? ANY_NUMBER);
  return conditions.reduce(
    (ranges, condition) => ranges.flatMap((range) => intersectRanges(range, condition) ?? []),
    [ANY_NUMBER],
  );
}

function readFormat(
  { report, partialFormats }: KeywordReader,
  place: SchemaPlace | undefined,
): Expression | undefined {
  if (!place || NUMBER_FORMATS.has(place.value)) return undefined;
  if (typeof place.value !== 'string') return report.invalid(place, 'a string');
  const format = stringFormat(place.value);
  const superset = formatSuperset(place.value);
  if (format && superset) partialFormats.add(format, superset, place);
  if (format) return format;
  const cause = `${quote(place.value)} is not a known format.`;
  const meant = FORMAT_NAMES.find((name) => slipsBetween(place.value as string, name) !== undefined);
  if (!meant) return report.annotation('format_unknown', place, cause);
  return report.warning(
    'format_unknown',
    place,
    `constrains nothing: ${cause} Did you mean ${quote(meant)}?`,
  );
}

export function readStrings(reader: KeywordReader, schema: SchemaPlace): Strings {
  const min = readCount(reader, schema.child('minLength')) ?? 0;
  const max = readCount(reader, schema.child('maxLength')) ?? Infinity;
  const conditions = [readFormat(reader, schema.child('format'))];
  const pattern = schema.child('pattern');
  if (typeof pattern?.value === 'string') conditions.push(readPattern(reader, pattern.value, pattern));
  else if (pattern) reader.report.invalid(pattern, 'a string');
  const length =
    min > max ? NO_STRINGS : min > 0 || max < Infinity ? repeat(ANY_CHARACTER, min, max) : ANY_TEXT;
  return conditions.reduce<Strings>(
    (strings, condition) => intersectStrings(reader, strings, condition ?? ANY_TEXT),
    length,
  );
}
