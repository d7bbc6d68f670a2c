import { quote } from '../../../ir/diagnostic.ts';
import { nearestName } from '../../nearest-name.ts';
import type { JsonObject } from '../document/json.ts';
import { SchemaPlace } from '../document/place.ts';
import { intersectArrays } from '../values/arrays.ts';
import { intersectObjects } from '../values/objects.ts';
import { hasNoString } from '../values/strings.ts';
import { ALL_VALUES, intersectValues, NO_VALUES, uniteValues, type Values } from '../values/values.ts';
import { applyKeyword } from './applicators.ts';
import { readArrayShape, unevaluatedItems } from './arrays.ts';
import { readConstant } from './constants.ts';
import { readObjectShape, unevaluatedProperties } from './objects.ts';
import { applyQuote } from './quotes.ts';
import { readFlag, readList, type KeywordReader } from './reader.ts';
import { INTEGER, readNumbers, readStrings } from './scalars.ts';
import { meaningsOfType, STANDARD_TYPES } from './type-names.ts';
import { TOPICS, type Topic } from './vocabulary.ts';

const TYPES = new Map<unknown, Values>([
  ['null', { ...NO_VALUES, words: [null] }],
  ['boolean', { ...NO_VALUES, words: [true, false] }],
  ['integer', { ...NO_VALUES, numbers: [INTEGER] }],
  ['number', { ...NO_VALUES, numbers: ALL_VALUES.numbers }],
  ['string', { ...NO_VALUES, strings: ALL_VALUES.strings }],
  ['array', { ...NO_VALUES, arrays: ALL_VALUES.arrays }],
  ['object', { ...NO_VALUES, objects: ALL_VALUES.objects }],
]);

function isStandard(type: SchemaPlace): boolean {
  return [type.value].flat().every((name) => TYPES.has(name));
}

function readLooseType(reader: KeywordReader, place: SchemaPlace): Values {
  const meanings = meaningsOfType(place.value);
  if (!meanings) {
    const nearest = typeof place.value === 'string' ? nearestName(place.value, STANDARD_TYPES) : undefined;
    const name = place.value === null ? '"null", in quotes' : nearest && quote(nearest);
    return (
      reader.report.invalid(place, `among ${STANDARD_TYPES.join(', ')}`, name && `Did you mean ${name}?`) ??
      ALL_VALUES
    );
  }
  const placed = (meaning: JsonObject): SchemaPlace =>
    new SchemaPlace(place.source, meaning, place.parent, place.key);
  return uniteValues(meanings.map((meaning) => reader.valuesOf(reader.formulaOf(placed(meaning)))));
}

function readType(reader: KeywordReader, schema: SchemaPlace): Values {
  const place = schema.child('type');
  if (!place) return ALL_VALUES;
  const types = isStandard(place)
    ? [place.value].flat().map((name) => TYPES.get(name) as Values)
    : [readLooseType(reader, place)];
  return uniteValues(
    readFlag(reader, schema.child('nullable')) ? [...types, TYPES.get('null') as Values] : types,
  );
}

/** Gemini lists the members of a numeric `enum` as strings. */
function listsNumerals(schema: SchemaPlace, values: Values): boolean {
  const type = schema.child('type');
  return (
    hasNoString(values.strings) &&
    (schema.child('format')?.value === 'enum' || (type !== undefined && !isStandard(type)))
  );
}

/** The keywords for one type each. Those for types that are ruled out anyway are not read. */
function readTyped(
  reader: KeywordReader,
  schema: SchemaPlace,
  type: Values,
  topics: Set<Topic | undefined>,
): Values {
  const speaksOf = (topic: Topic): boolean => topics.has(topic) || topics.has('format');
  return {
    words: ALL_VALUES.words,
    numbers: speaksOf('number') && type.numbers.length > 0 ? readNumbers(reader, schema) : ALL_VALUES.numbers,
    strings:
      speaksOf('string') && !hasNoString(type.strings) ? readStrings(reader, schema) : ALL_VALUES.strings,
    arrays:
      topics.has('array') && type.arrays.length > 0 ? [readArrayShape(reader, schema)] : ALL_VALUES.arrays,
    objects:
      topics.has('object') && type.objects.length > 0
        ? [readObjectShape(reader, schema)]
        : ALL_VALUES.objects,
  };
}

function applyUnevaluated(reader: KeywordReader, schema: SchemaPlace, values: Values): Values {
  const [items, properties] = [schema.child('unevaluatedItems'), schema.child('unevaluatedProperties')];
  let { arrays, objects } = values;
  if (items) {
    arrays = arrays.flatMap((shape) =>
      intersectArrays(reader, shape, unevaluatedItems(reader, shape, reader.formulaOf(items))),
    );
  }
  if (properties) {
    const value = reader.formulaOf(properties);
    objects = objects.flatMap((shape) =>
      intersectObjects(reader, shape, unevaluatedProperties(shape, value, properties)),
    );
  }
  return { ...values, arrays, objects };
}

/** Reading one takes longer, and keeps more memory, than telling a case apart. */
const SCHEMA_WORK = 8;

/** The values of a schema that is an object. */
export function readSchema(reader: KeywordReader, schema: SchemaPlace, tracking: boolean): Values {
  reader.report.spend(SCHEMA_WORK, schema);
  const keywords = Object.keys(schema.value as JsonObject);
  const topics = new Set(keywords.map((keyword) => TOPICS.get(keyword)));
  let values = readType(reader, schema);
  values = intersectValues(reader, values, readTyped(reader, schema, values, topics));

  const constant = schema.child('const');
  if (constant) values = intersectValues(reader, readConstant(reader, constant), values);
  const members = readList(reader, schema.child('enum'));
  if (members) {
    const takesNumerals = listsNumerals(schema, values);
    const listed = members.map((member) => readConstant(reader, member, takesNumerals));
    values = intersectValues(reader, uniteValues(listed), values);
  }

  for (const keyword of keywords) {
    if (TOPICS.get(keyword) !== 'applicator') continue;
    values = applyKeyword(
      reader,
      values,
      schema.child(keyword) as SchemaPlace,
      tracking || topics.has('unevaluated'),
    );
  }
  values = applyQuote(reader, schema, values);
  return topics.has('unevaluated') ? applyUnevaluated(reader, schema, values) : values;
}
