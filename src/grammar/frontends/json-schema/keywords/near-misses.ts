import { distance } from 'fastest-levenshtein';
import { isObject, type Json, type JsonObject } from '../document/json.ts';
import { meaningsOfType } from './type-names.ts';
import { TOPICS, type Topic } from './vocabulary.ts';

const KEYWORDS = [...TOPICS.keys()].filter(
  (keyword) => TOPICS.get(keyword) !== 'note' || keyword === 'nullable',
);

/** Case and separators aside. */
const lettersOf = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, '');

/** Slips that are more than a letter away. */
const ABBREVIATIONS = new Map([
  ['property', 'properties'],
  ['additionalproperty', 'additionalProperties'],
  ['minlen', 'minLength'],
  ['maxlen', 'maxLength'],
]);
/** Shorter names are a letter away from ordinary words. */
const SHORTEST_MISSPELT = 4;
const SHORTEST_MISSPELT_TWICE = 10;

function isTransposed(a: string, b: string): boolean {
  const at = [...a].findIndex((letter, index) => letter !== b[index]);
  return at >= 0 && a.slice(0, at) + a.charAt(at + 1) + a[at] + a.slice(at + 2) === b;
}

/** How many slips of the hand make `written` of `name`, if few enough to be sure that it was meant. */
export function slipsBetween(written: string, name: string): number | undefined {
  const [a, b] = [lettersOf(written), lettersOf(name)];
  if (a === b || ABBREVIATIONS.get(a) === name) return 0;
  if (b.length < SHORTEST_MISSPELT || Math.abs(a.length - b.length) > 2) return undefined;
  const slips = isTransposed(a, b) ? 1 : distance(a, b);
  // `inclusiveMinimum` is no slip for `exclusiveMinimum`.
  return slips === 1 || (slips === 2 && b.length >= SHORTEST_MISSPELT_TWICE && a[0] === b[0])
    ? slips
    : undefined;
}

const isNumeric = (value: Json): boolean =>
  typeof value === 'number' || (typeof value === 'string' && /^-?\d/.test(value));

/** Whether `keyword` takes such a value. It tells a slip from an annotation that happens to be spelt alike. */
function takes(keyword: string, value: Json): boolean {
  if (/^(min|max|exclusive|multiple)/.test(keyword)) return isNumeric(value);
  if (/^(enum|required|prefixItems|\w+Of)$/.test(keyword)) return Array.isArray(value);
  if (/^(uniqueItems|nullable|x-quote)$/.test(keyword)) return typeof value === 'boolean';
  if (/^(pattern|format\w*|\$\w*ref)$/i.test(keyword)) return typeof value === 'string';
  if (keyword === 'type') return meaningsOfType(value) !== undefined;
  if (/^(additional|unevaluated)/.test(keyword)) return isObject(value) || typeof value === 'boolean';
  return keyword === 'const' || isObject(value);
}

const TYPES_OF_TOPIC: Partial<Record<Topic, string[]>> = {
  number: ['number', 'integer'],
  string: ['string'],
  array: ['array'],
  object: ['object'],
};

/** Whether a keyword allows with this value what it allows by default. */
function isIdle(keyword: string, value: Json, schema: JsonObject): boolean {
  if (keyword === 'additionalItems' && !Array.isArray(schema.items)) return true;
  if (/^min[A-Z]/.test(keyword)) return value === 0 && keyword !== 'minContains';
  if (/^(uniqueItems|nullable|x-quote)$/.test(keyword)) return value === false;
  return /^(additional|unevaluated)/.test(keyword)
    ? value === true
    : keyword === 'required' && `${value}` === '';
}

/** Whether `keyword` would constrain anything in this schema. */
function wouldApply(keyword: string, value: Json, schema: JsonObject): boolean {
  if (isIdle(keyword, value, schema)) return false;
  const types = TYPES_OF_TOPIC[TOPICS.get(keyword) as Topic];
  const allowed = meaningsOfType(schema.type ?? 'any') ?? [];
  return (
    !Object.hasOwn(schema, keyword) &&
    (!types || allowed.some(({ type }) => !type || types.includes(`${type}`)))
  );
}

/** The keyword that an unknown one was surely meant to be. */
export function keywordMeantBy(written: string, schema: JsonObject): string | undefined {
  // These marks turn a keyword off, or start another vocabulary's.
  if (/^([_@#/]|x-(?!q)|\$(?!r))/i.test(written)) return undefined;
  let meant: string | undefined;
  let fewest = Infinity;
  for (const keyword of KEYWORDS) {
    const slips = slipsBetween(written, keyword) ?? Infinity;
    // `const` takes any value, so only the letters can tell it from `cost`.
    const isSure = keyword !== 'const' || written.length === keyword.length;
    if (slips < fewest && isSure && takes(keyword, schema[written])) [meant, fewest] = [keyword, slips];
  }
  return meant !== undefined && wouldApply(meant, schema[written], schema) ? meant : undefined;
}

/** Whether an unknown keyword is rather a property that was put beside `properties`, or in its place. */
export function looksLikeProperty(written: string, value: Json): boolean {
  return /^(?!x-)\p{L}/u.test(written) && isObject(value) && meaningsOfType(value.type ?? null) !== undefined;
}

/** The same, or a property that is given by the name of its type alone. */
export function isStrayProperty(written: string, value: Json): boolean {
  return looksLikeProperty(written, typeof value === 'string' ? { type: value } : value);
}
