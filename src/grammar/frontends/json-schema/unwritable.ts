import { EMPTY, type Expression } from '../../ir/expression.ts';
import { isObject } from './document/json.ts';
import type { SchemaPlace } from './document/place.ts';
import { readConstant } from './keywords/constants.ts';
import type { KeywordReader } from './keywords/reader.ts';
import { keyRegions } from './text/key-regions.ts';
import { itemOf } from './values/arrays.ts';
import type { Formula } from './values/formula.ts';
import type { ObjectShape } from './values/objects.ts';
import { isListed } from './values/strings.ts';
import { hasNoValue, intersectValues, type Values } from './values/values.ts';

/** Each member of a longer `enum` would be compared with too many. */
const MOST_MEMBERS_TRIED = 500;

interface Inquiry {
  reader: KeywordReader;
  /** Whether the formula is sure to have no text. */
  isDead(formula: Formula): boolean;
}

type Warning = [code: string, place: SchemaPlace, predicate: string];

/** `false` and `{"not": {}}` say in so many words that nothing is to be written. */
function forbidsOnPurpose({ value }: SchemaPlace): boolean {
  return value === false || (isObject(value) && (value.not === true || JSON.stringify(value.not) === '{}'));
}

/** Whether it only tests a value, and describes nothing that is written. */
function isCondition({ parent, key }: SchemaPlace): boolean {
  return (
    parent !== undefined &&
    (((key === 'if' || key === 'not') && parent.key !== 'properties') || isCondition(parent))
  );
}

/** The schemas that a formula asks for, leaving out those that it excludes. */
function schemasOf(formula: Formula): SchemaPlace[] {
  if (formula.kind === 'schema') return [formula.place];
  return formula.kind === 'and' ? formula.items.flatMap(schemasOf) : [];
}

/** A part is faulted only if it is so wherever it is used. */
class Verdicts {
  readonly #holds = new Map<SchemaPlace, boolean>();

  add(place: SchemaPlace, holds: () => boolean): void {
    if (this.#holds.get(place) !== false) this.#holds.set(place, holds());
  }

  get places(): SchemaPlace[] {
    return [...this.#holds].flatMap(([place, holds]) => (holds && !isCondition(place) ? place : []));
  }
}

function holdsOnlyEmpty(
  { reader, isDead }: Inquiry,
  { words, numbers, strings, arrays, objects }: Values,
): boolean {
  const hasNoKey = (shape: ObjectShape): boolean =>
    shape.max === 0 ||
    ([...shape.properties.values()].every(({ value }) => isDead(value)) &&
      keyRegions(reader, shape, false).every(({ value }) => isDead(value)));
  const hasNoText = strings === EMPTY || (isListed(strings) && strings.length === 0);
  return (
    hasNoText &&
    (strings === EMPTY || arrays.length + objects.length > 0) &&
    numbers.length === 0 &&
    words.every((word) => word === null) &&
    arrays.every((shape) => shape.max === 0 || isDead(itemOf(shape, 0))) &&
    objects.every(hasNoKey)
  );
}

/** The members of its `enum`, and the branches of its `anyOf` and `oneOf`, of which a schema leaves nothing. */
function deadOptionsOf(reader: KeywordReader, schema: SchemaPlace): SchemaPlace[] {
  const optionsAt = (keyword: string): SchemaPlace[] => schema.child(keyword)?.children() ?? [];
  const [members, branches] = [optionsAt('enum'), [...optionsAt('anyOf'), ...optionsAt('oneOf')]];
  if (members.length + branches.length === 0 || members.length + branches.length > MOST_MEMBERS_TRIED)
    return [];
  const whole = reader.valuesOf(reader.formulaOf(schema));
  const isLeftOut = (option: Values): boolean => hasNoValue(reader, intersectValues(reader, option, whole));
  if (hasNoValue(reader, whole)) return [];
  return [
    ...members.filter((member) => isLeftOut(readConstant(reader, member))),
    ...branches.filter(
      (branch) => !forbidsOnPurpose(branch) && isLeftOut(reader.valuesOf(reader.formulaOf(branch))),
    ),
  ];
}

function* warningsOf(
  inquiry: Inquiry,
  formulas: Iterable<Formula>,
  mayBeEmpty: SchemaPlace | undefined,
): Generator<Warning> {
  const { reader, isDead } = inquiry;
  const [unwritable, empty] = [new Verdicts(), new Verdicts()];
  const schemas = new Set<SchemaPlace>();
  for (const formula of formulas) {
    const values = reader.valuesOf(formula);
    for (const { properties } of values.objects)
      for (const { declarations = [], value } of properties.values())
        for (const declaration of declarations) unwritable.add(declaration, () => isDead(value));
    const places = schemasOf(formula);
    for (const place of places) schemas.add(place);
    const has = (keyword: string): boolean => places.some((place) => place.child(keyword));
    const isDescribed = has('type') && !has('const') && !has('enum');
    if (places.length > 0 && places[0] !== mayBeEmpty)
      empty.add(places[0], () => isDescribed && holdsOnlyEmpty(inquiry, values) && !isDead(formula));
  }
  for (const place of unwritable.places.filter((declaration) => !forbidsOnPurpose(declaration)))
    yield ['part_unwritable', place, 'can never be written: no value meets all that the schema asks of it.'];
  for (const place of empty.places)
    yield ['part_always_empty', place, 'can only be empty: the schema allows nothing inside it.'];
  for (const schema of schemas)
    for (const option of isCondition(schema) ? [] : deadOptionsOf(reader, schema))
      yield ['part_unwritable', option, 'can never be written: the rest of its schema rules it out.'];
}

/**
 * Warns of the parts of a schema that no output can have, or can have only empty. `texts` are those that were written.
 * A tool may well take no arguments, so its schema `mayBeEmpty`.
 */
export function warnOfUnwritable(
  reader: KeywordReader,
  texts: ReadonlyMap<Formula, Expression>,
  matchesNothing: (text: Expression) => boolean,
  mayBeEmpty: SchemaPlace | undefined,
): void {
  const { report, judge } = reader;
  const isDead = (formula: Formula): boolean => {
    const text = texts.get(formula);
    return text ? matchesNothing(text) : reader.isEmpty(formula);
  };
  const warnings: Warning[] = [];
  judge.renewWork();
  report.inquire(() => {
    for (const warning of warningsOf({ reader, isDead }, texts.keys(), mayBeEmpty)) warnings.push(warning);
  });
  judge.forget();
  for (const warning of warnings) report.warning(...warning);
}
