import { writeExactJson } from '../../../grammar/frontends/documents/exact-json.ts';
import { isObject } from '../../../grammar/frontends/json-schema/document/json.ts';
import { SchemaPlace } from '../../../grammar/frontends/json-schema/document/place.ts';
import { References } from '../../../grammar/frontends/json-schema/document/references.ts';
import { SchemaDocument } from '../../../grammar/frontends/json-schema/document/schema-document.ts';
import { factsOf, valueInWords } from './facts.ts';
import { patternInWords } from './pattern-words.ts';

/** What a schema says of one value, in words, with references followed and `allOf` merged. */
export interface Outline {
  /** A field's name, or a phrase such as "each item". */
  name: string;
  isField: boolean;
  isOptional: boolean;
  description: string;
  /** What the value may be, if its values are not listed. */
  types: string[];
  choices: OutlineChoice[];
  facts: string[];
  members: Outline[];
}

export interface OutlineChoice {
  /** As JSON, unless it is an array or an object. */
  words: string;
  isScalar: boolean;
  description: string;
}

/** References can multiply a small schema past what any context holds. */
const MOST_OUTLINES = 2000;

export const EACH_ITEM = 'each item';

const NULL: OutlineChoice = { words: 'null', isScalar: true, description: '' };

const REFERENCES = ['$ref', '$dynamicRef', '$recursiveRef'];

/** The keywords that hold one schema, by the name of its line. */
const MEMBER_NAMES = {
  additionalItems: 'each further item',
  unevaluatedItems: 'each further item',
  additionalProperties: 'the value of each other key',
  unevaluatedProperties: 'the value of each other key',
  propertyNames: 'each key',
  not: 'it must not be',
  if: 'if it is',
  then: 'then it is also',
  else: 'otherwise it is',
};

/** The schema must be one that compiles. What lies more than `deepest` levels down is left out. */
export function outlineOf(
  schema: object | boolean | string,
  deepest: number,
  documents: Record<string, unknown> = {},
): Outline {
  const root = new SchemaPlace(
    new SchemaDocument(typeof schema === 'string' ? schema : writeExactJson(schema), ''),
  );
  return new Outliner(new References(root, documents), deepest).outline([root], 'the whole answer', 0);
}

class Outliner {
  readonly #references: References;
  readonly #deepest: number;
  /** The schemas that are being outlined, with their lines' names, for a recursive reference to name. */
  readonly #open = new Map<SchemaPlace, string>();
  #count = 0;

  constructor(references: References, deepest: number) {
    this.#deepest = deepest;
    this.#references = references;
  }

  /** Of a value that fits all of `schemas`. */
  outline(schemas: SchemaPlace[], name: string, depth: number): Outline {
    const outline: Outline = {
      name,
      isField: false,
      isOptional: false,
      description: '',
      types: [],
      choices: [],
      facts: [],
      members: [],
    };
    if (++this.#count > MOST_OUTLINES) return outline;
    const { parts, isNullable } = this.#partsOf(schemas, outline);
    for (const part of parts) this.#open.set(part, name);
    const all = (keyword: string): SchemaPlace[] => parts.flatMap((part) => part.child(keyword) ?? []);

    outline.description = descriptionOf(all('description'), all('title'), name);
    outline.choices = (
      all('const').length > 0 ? all('const').slice(0, 1) : (all('enum')[0]?.children() ?? [])
    ).map((place) => ({
      words: valueInWords(place),
      isScalar: place.value === null || typeof place.value !== 'object',
      description: '',
    }));
    if (outline.choices.length === 0) outline.types = [all('type')[0]?.value ?? []].flat().map(String);
    outline.facts.push(...new Set(parts.flatMap(factsOf)));
    if (depth < this.#deepest) {
      this.#addFields(outline, all('properties'), all('required'), depth);
      for (const part of parts) this.#addMembers(outline, part, depth);
    }
    for (const list of [...all('anyOf'), ...all('oneOf')]) {
      if (depth <= this.#deepest && !soleBranchOf(list)) this.#addBranches(outline, list.children(), depth);
    }
    if (isNullable && outline.choices.length > 0) outline.choices.push(NULL);
    else if (isNullable) outline.types.push('null');
    for (const part of parts) this.#open.delete(part);
    return outline;
  }

  /** The schemas whose own keywords all speak of one value. */
  #partsOf(schemas: SchemaPlace[], outline: Outline): { parts: SchemaPlace[]; isNullable: boolean } {
    const parts = new Set(schemas);
    let isNullable = false;
    for (const part of parts) {
      if (this.#open.has(part)) {
        outline.facts.push(`of the same form as ${this.#open.get(part)}`);
        continue;
      }
      isNullable ||= part.child('nullable')?.value === true && !part.child('enum');
      for (const keyword of part.children()) {
        const { key, value } = keyword;
        const sole = key === 'anyOf' || key === 'oneOf' ? soleBranchOf(keyword) : undefined;
        const target =
          REFERENCES.includes(`${key}`) && typeof value === 'string'
            ? this.#references.resolve(keyword)
            : sole;
        isNullable ||= sole !== undefined && keyword.children().length > 1;
        for (const next of key === 'allOf' ? keyword.children() : target ? [target] : []) parts.add(next);
      }
    }
    return { parts: [...parts].filter((part) => !this.#open.has(part)), isNullable };
  }

  #addFields(outline: Outline, properties: SchemaPlace[], required: SchemaPlace[], depth: number): void {
    const needed = new Set(required.flatMap((list) => list.children().map(({ value }) => `${value}`)));
    const fields = new Map<string, SchemaPlace[]>();
    for (const field of properties.flatMap((place) => place.children()))
      fields.set(`${field.key}`, [...(fields.get(`${field.key}`) ?? []), field]);
    for (const name of needed) if (!fields.has(name)) fields.set(name, []);
    for (const [name, schemas] of fields) {
      if (schemas.some(({ value }) => value === false)) continue;
      outline.members.push({
        ...this.outline(schemas, name, depth + 1),
        isField: true,
        isOptional: !needed.has(name),
      });
    }
  }

  #addMembers(outline: Outline, schema: SchemaPlace, depth: number): void {
    const add = (name: string, member: SchemaPlace | undefined): void => {
      if (isObject(member?.value) && member.children().length > 0)
        outline.members.push(this.outline([member], name, depth + 1));
    };
    const within = (keyword: string): SchemaPlace[] => schema.child(keyword)?.children() ?? [];
    const items = schema.child('items');
    const first = Array.isArray(items?.value) ? items.children() : within('prefixItems');
    first.forEach((item, index) => add(`item ${index + 1}`, item));
    add(first.length > 0 ? 'each further item' : EACH_ITEM, items);
    const [least, most] = ['minContains', 'maxContains'].map((keyword) => schema.child(keyword)?.value);
    add(
      `at least ${least ?? 1}${most === undefined ? '' : ` and at most ${most}`} of the items`,
      schema.child('contains'),
    );
    for (const member of within('patternProperties'))
      add(`the value of a key ${patternInWords(`${member.key}`) ?? 'in a fixed format'}`, member);
    for (const member of [...within('dependentSchemas'), ...within('dependencies')])
      add(`if it has ${member.key}, it is also`, member);
    for (const [keyword, name] of Object.entries(MEMBER_NAMES))
      add(schema.child('properties') ? name : name.replace('other key', 'key'), schema.child(keyword));
  }

  #addBranches(outline: Outline, schemas: SchemaPlace[], depth: number): void {
    const branches = schemas
      .filter(({ value }) => value !== false)
      .map((schema, index) => this.outline([schema], `option ${index + 1}`, depth + 1));
    const isSimple = branches.every(({ members, facts }) => members.length + facts.length === 0);
    const isListed = ({ choices, types }: Outline): boolean => choices.length > 0 || types.join() === 'null';
    if (isSimple && outline.choices.length === 0 && branches.every(isListed)) {
      outline.types = [];
      outline.choices = branches.flatMap(({ choices, description }) =>
        choices.length > 0
          ? choices.map((choice) => ({ ...choice, description: choice.description || description }))
          : { ...NULL, description },
      );
    } else if (isSimple && branches.every(({ types, description }) => types.length > 0 && !description)) {
      outline.types = [...new Set(branches.flatMap(({ types }) => types))];
    } else if (depth < this.#deepest) {
      outline.facts.push('one of these options');
      for (const branch of branches) outline.members.push(branch);
    }
  }
}

/** The one branch of an `anyOf` or a `oneOf` that is not null, as pydantic and zod write a nullable value. */
function soleBranchOf(list: SchemaPlace): SchemaPlace | undefined {
  const others = list.children().filter((branch) => branch.child('type')?.value !== 'null');
  return others.length === 1 ? others[0] : undefined;
}

/** pydantic gives every field a title that only repeats its name. */
function descriptionOf(descriptions: SchemaPlace[], titles: SchemaPlace[], name: string): string {
  const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const texts = (places: SchemaPlace[]): string[] =>
    places.flatMap(({ value }) => (typeof value === 'string' ? value.trim().replace(/\s+/g, ' ') : []));
  const described = [...new Set(texts(descriptions))].join(' ');
  return described || (texts(titles).find((title) => lettersOf(title) !== lettersOf(name)) ?? '');
}
