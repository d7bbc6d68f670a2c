import type { SchemaPlace } from '../../../grammar/frontends/json-schema/document/place.ts';
import { patternInWords } from './pattern-words.ts';

const MOST_EXAMPLES = 3;

const FORMAT_NAMES = new Map([
  ['date', 'a date as YYYY-MM-DD'],
  ['time', 'a time as hh:mm:ss with its zone'],
  ['date-time', 'a date and time as YYYY-MM-DDThh:mm:ss with its zone'],
  ['duration', 'an ISO 8601 duration'],
  ['email', 'an email address'],
  ['hostname', 'a host name'],
  ['ipv4', 'an IPv4 address'],
  ['ipv6', 'an IPv6 address'],
  ['uri', 'a URL'],
  ['uuid', 'a UUID'],
]);

/** zod's names for what its pattern says better. */
const FORMATS_OF_PATTERNS = new Set<unknown>(['starts_with', 'ends_with', 'includes', 'regex']);

/** A value of the schema's own, such as a member of an `enum`. A string is in quotes. */
export function valueInWords(place: SchemaPlace): string {
  const { value } = place;
  if (typeof value === 'number') return place.source.writtenNumber(place.path) ?? String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const members = place.children();
  if (members.length === 0) return Array.isArray(value) ? 'an empty list' : 'an empty object';
  if (Array.isArray(value)) return `a list of ${members.map(valueInWords).join(' and ')}`;
  return `an object with ${members.map((member) => `${member.key} set to ${valueInWords(member)}`).join(' and ')}`;
}

type Fact = (keyword: SchemaPlace, schema: SchemaPlace) => string | false | undefined;

/** zod bounds every integer by the safe range, which says nothing. */
const bound =
  (lead: string, exclusive?: [flag: string, lead: string]): Fact =>
  (keyword, schema) =>
    typeof keyword.value === 'number' &&
    Math.abs(keyword.value) !== Number.MAX_SAFE_INTEGER &&
    `${exclusive && schema.child(exclusive[0])?.value === true ? exclusive[1] : lead} ${valueInWords(keyword)}`;

const count =
  (lead: string, unit: string): Fact =>
  ({ value }) =>
    !(value === 0 && lead === 'at least') && `${lead} ${value} ${unit}${value === 1 ? '' : 's'}`;

const flag =
  (words: string): Fact =>
  ({ value }) =>
    value === true && words;

const needs: Fact = (keyword) =>
  keyword
    .children()
    .flatMap(({ key, value }) => (Array.isArray(value) ? `${key} needs ${value.join(' and ')}` : []))
    .join(', ');

const hasOwnFormat = (schema: SchemaPlace): boolean => {
  const format = schema.child('format')?.value;
  return typeof format === 'string' && !FORMATS_OF_PATTERNS.has(format);
};

/** The keywords that hold no schema. Any other annotation is of no use to a model. */
const FACTS: Record<string, Fact> = {
  format: ({ value }, schema) =>
    hasOwnFormat(schema) && (FORMAT_NAMES.get(`${value}`) ?? `in ${value} format`),
  pattern: ({ value }, schema) =>
    !hasOwnFormat(schema) && (patternInWords(`${value}`) ?? 'in a fixed format'),
  contentMediaType: ({ value }) => `holding ${value}`,
  contentEncoding: ({ value }) => `encoded in ${value}`,
  'x-quote': flag('copied word for word from the text'),
  minimum: bound('at least', ['exclusiveMinimum', 'more than']),
  exclusiveMinimum: bound('more than'),
  maximum: bound('at most', ['exclusiveMaximum', 'less than']),
  exclusiveMaximum: bound('less than'),
  multipleOf: bound('a multiple of'),
  minLength: count('at least', 'character'),
  maxLength: count('at most', 'character'),
  minItems: count('at least', 'item'),
  maxItems: count('at most', 'item'),
  uniqueItems: flag('no item twice'),
  minProperties: count('at least', 'key'),
  maxProperties: count('at most', 'key'),
  dependentRequired: needs,
  dependencies: needs,
  deprecated: flag('deprecated'),
  default: (keyword) => keyword.value !== null && `by default ${valueInWords(keyword)}`,
  examples: (keyword) =>
    keyword.children().length > 0 &&
    `such as ${keyword.children().slice(0, MOST_EXAMPLES).map(valueInWords).join(' or ')}`,
};

/** What a schema's own keywords say of a value, besides its type and its parts. */
export function factsOf(schema: SchemaPlace): string[] {
  return Object.entries(FACTS).flatMap(([name, fact]) => {
    const keyword = schema.child(name);
    return (keyword && fact(keyword, schema)) || [];
  });
}
