import type { Json, JsonObject } from '../document/json.ts';

export const STANDARD_TYPES = ['null', 'boolean', 'integer', 'number', 'string', 'array', 'object'];

const string = (format: string): JsonObject => ({ type: 'string', format });

/** Other names for types, as Python, SQL, Gemini and typed languages have them. */
const MEANINGS: [names: string, meaning: JsonObject][] = [
  ['null none nonetype nil', { type: 'null' }],
  ['boolean bool', { type: 'boolean' }],
  ['integer int long short bigint smallint tinyint mediumint serial bigserial', { type: 'integer' }],
  ['number float double doubleprecision real decimal numeric float32 float64', { type: 'number' }],
  ['string str text char character varchar nvarchar nchar charactervarying', { type: 'string' }],
  ['array list sequence tuple arraylist', { type: 'array' }],
  ['set frozenset', { type: 'array', uniqueItems: true }],
  ['object dict dictionary map mapping hashmap record', { type: 'object' }],
  ['date', string('date')],
  ['time', string('iso-time')],
  ['datetime timestamp', string('iso-date-time')],
  ['timestamptz', string('date-time')],
  ['timedelta', string('duration')],
  ['uuid', string('uuid')],
  ['any json jsonb type_unspecified', {}],
];

const BY_NAME = new Map(
  MEANINGS.flatMap(([names, meaning]) => names.split(' ').map((name) => [name, meaning])),
);

const SIZED_INTEGER = /^u?int(8|16|32|64|128)$|^uint$/;
/** Keeps the recursion shallow. */
const LONGEST_TYPE = 200;

/** Splits at the separators that are outside brackets. */
function split(text: string, separator: RegExp): string[] {
  const parts = [''];
  let depth = 0;
  for (const piece of text.split(/( or |[,|[\]()<>])/)) {
    depth += Number(/^[[(<]$/.test(piece)) - Number(/^[\])>]$/.test(piece));
    if (depth === 0 && separator.test(piece)) parts.push('');
    else parts[parts.length - 1] += piece;
  }
  return parts.map((part) => part.trim());
}

function allOrNone<Item>(items: (Item | undefined)[]): Item[] | undefined {
  return items.every((item) => item !== undefined) ? items : undefined;
}

function unionOf(text: string): JsonObject[] | undefined {
  return allOrNone(split(text, /^( or |[,|])$/).map(meaningsOfOne))?.flat();
}

/** What `list[str]`, `Optional[int]`, `varchar(20)` and the like mean. */
function meaningsWith(name: string, inside: string): JsonObject[] | undefined {
  if (name === 'union') return unionOf(inside);
  if (name === 'optional') return unionOf(`${inside}|null`);
  const base = BY_NAME.get(name);
  if (/^\d+(\s*,\s*\d+)?$/.test(inside)) {
    const [size, places = 0] = inside.split(',').map(Number);
    if (name.includes('char')) return base && [{ ...base, maxLength: size }];
    if (name !== 'decimal' && name !== 'numeric') return base && [base];
    const limit = Number(`1e${size - places}`);
    return [
      { ...base, multipleOf: Number(`1e-${places}`), exclusiveMinimum: -limit, exclusiveMaximum: limit },
    ];
  }
  const given = split(inside, /^,$/);
  const isTuple = name === 'tuple' && given.at(-1) !== '...';
  const members = allOrNone(given.filter((part) => part !== '...').map(unionOf))?.map((anyOf) => ({ anyOf }));
  if (members && isTuple) return [{ ...base, prefixItems: members, minItems: members.length, items: false }];
  if (base?.type === 'array' && members?.length === 1) return [{ ...base, items: members[0] }];
  if (base?.type === 'object' && members?.length === 2)
    return [{ ...base, additionalProperties: members[1] }];
}

function meaningsOfOne(text: string): JsonObject[] | undefined {
  if (text.endsWith('[]')) return meaningsWith('array', text.slice(0, -2));
  const [, head, inside] = /^(?:typing\.|datetime\.)?([\w -]*)(?:[[(<](.*)[\])>])?$/.exec(text) ?? [];
  const name = head?.replace(/[ -]/g, '');
  if (inside !== undefined) return meaningsWith(name, inside.trim());
  const meaning = SIZED_INTEGER.test(name) ? { type: 'integer', format: name } : BY_NAME.get(name);
  return meaning && [meaning];
}

/**
 * What a `type` that is not the standard's plainly means: a value fits one of these schemas, each of which has a
 * standard type or none. Undefined if it has no plain meaning.
 */
export function meaningsOfType(type: Json): JsonObject[] | undefined {
  // YAML reads an unquoted `null` in a list of types as the value.
  const names = Array.isArray(type) ? type.map((name) => name ?? 'null') : [type];
  const meaningsOf = (name: Json): JsonObject[] | undefined =>
    typeof name === 'string' && name.length <= LONGEST_TYPE ? unionOf(name.toLowerCase()) : undefined;
  return allOrNone(names.map(meaningsOf))?.flat();
}
