import { ANY_TEXT, scope } from '../../../ir/build.ts';
import type { Domain, Expression, Notation } from '../../../ir/expression.ts';
import type { Compilation } from '../values/compilation.ts';
import type { ObjectShape } from '../values/objects.ts';
import { MOST_LISTED } from './finite-values.ts';
import type { KeyRegion } from './key-regions.ts';
import type { Layout } from './layout.ts';
import type { Keys, ObjectPlan } from './object-plan.ts';
import { refuseExport, type ValueWriter } from './value-writer.ts';

/** Under an exclusion, any one key may be needed. Writing more than this many first would take a perverse model. */
const MOST_TELLING_KEYS = 16;

/** One for each notation, so that the parser can take the undeclared keys of several shapes as one. */
const usualDomains = new WeakMap<Notation, Domain>();

function isEndless(keys: Expression): boolean {
  if (keys.kind !== 'complement') return keys === ANY_TEXT;
  const taken = keys.item.kind === 'choice' ? keys.item.items : [keys.item];
  return taken.every(({ kind }) => kind === 'literal');
}

/** Where the undeclared keys of one region come from. */
export function domainOf(
  valueWriter: ValueWriter,
  shape: ObjectShape,
  { notation }: Layout,
  { keys }: KeyRegion,
  regions: readonly KeyRegion[],
): Domain {
  const isSimple = shape.excluded.length === 0 && (shape.min <= 1 || regions.length === 1);
  const needed = isSimple ? Math.max(shape.min, 1) : Infinity;
  if (needed === 1 && isEndless(keys)) {
    if (!usualDomains.has(notation)) usualDomains.set(notation, { notation, needed, size: () => Infinity });
    return usualDomains.get(notation) as Domain;
  }
  let size = isEndless(keys) ? Infinity : undefined;
  const count = (): number => valueWriter.reader.judge.list(keys, MOST_LISTED)?.length ?? MOST_LISTED;
  return { notation, needed, size: () => (size ??= valueWriter.afterwards(count)) };
}

/** Where an object could run out of undeclared keys before it may end, they are listed as if they were declared. */
export function listScarceKeys(
  { judge }: Compilation,
  { min, excluded }: ObjectShape,
  regions: KeyRegion[],
): { listed: Keys; unlisted: KeyRegion[] } {
  const counts = excluded.map(({ max }) => Math.max(MOST_TELLING_KEYS, max < Infinity ? max : 0));
  const most = Math.max(min, ...counts);
  const lists = regions.map(({ keys }) =>
    most === 0 || isEndless(keys) ? undefined : judge.list(keys, most),
  );
  const listed = regions.flatMap(({ value }, index) =>
    (lists[index] ?? []).map(
      (key) => [key, { value, required: false, declared: false, evaluated: false }] as const,
    ),
  );
  return { listed, unlisted: regions.filter((_, index) => !lists[index]) };
}

/** How many keys an object is sure to have, if it has undeclared ones and they may all be the same. */
export function surestCount({ properties }: ObjectShape): number {
  return [...properties.values()].filter(({ required }) => required).length + 1;
}

/** JSON parsers keep the last of a repeated key. An export allows repeats wherever the result is valid all the same. */
export function withoutRepeatedKeys(
  { valueWriter, shape, regions }: ObjectPlan,
  members: Expression,
  exported: () => Expression,
): Expression {
  if (regions.length === 0) return members;
  const { here } = valueWriter.reader;
  return scope(members, () => {
    const { min, max, excluded, minOrigin = here, othersOrigin = here } = shape;
    const surest = surestCount(shape);
    const cause = 'GBNF cannot keep undeclared keys from repeating each other';
    if (max <= surest) return exported();
    if (valueWriter.settings.as === 'yaml')
      refuseExport(
        valueWriter,
        othersOrigin,
        `${cause}, and YAML forbids repeats. Declare the keys, or use JSON.`,
      );
    if (excluded.some((other) => other.max >= surest && other.max < max))
      refuseExport(valueWriter, here, `it negates \`maxProperties\`, and ${cause}.`);
    if (min > surest) refuseExport(valueWriter, minOrigin, `${cause}. Declare the keys and forbid others.`);
    return exported();
  });
}
