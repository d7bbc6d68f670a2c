import { choice, repeat, sequence } from '../../../ir/build.ts';
import { EMPTY, type Expression } from '../../../ir/expression.ts';
import type { SchemaSettings } from '../options.ts';
import type { Formula } from '../values/formula.ts';
import type { ObjectShape, Property } from '../values/objects.ts';
import { keyRegions, type KeyRegion } from './key-regions.ts';
import type { Layout } from './layout.ts';
import type { ValueWriter } from './value-writer.ts';

export type Keys = readonly (readonly [name: string, property: Property])[];

/** Which keys the objects of one shape may be written with. */
export interface ObjectPlan {
  valueWriter: ValueWriter;
  shape: ObjectShape;
  layout: Layout;
  name: string;
  keyOrder: SchemaSettings['keyOrder'];
  /** In declared order. */
  keys: Keys;
  regions: KeyRegion[];
  /** Any number of undeclared members, each with its separator, where they may come before a declared key. */
  gap: Expression;
}

export function member(
  valueWriter: ValueWriter,
  layout: Layout,
  key: string | Expression,
  value: Formula,
): Expression {
  return sequence([layout.key(key), valueWriter.value(value, layout.inner('object'))]);
}

const REPEATS = 'a grammar cannot keep undeclared keys from repeating each other';

/** Two undeclared keys may be the same key, so only one is sure to count. Returns the least count that can be enforced. */
function checkRepeats({ reader, settings }: ValueWriter, shape: ObjectShape): number {
  const { report, here } = reader;
  const { min, max, excluded, minOrigin = here, othersOrigin = here } = shape;
  const surest = [...shape.properties.values()].filter(({ required }) => required).length + 1;
  if (max <= surest) return min;
  if (settings.as === 'yaml')
    report.unsupported(othersOrigin, `${REPEATS}, and YAML forbids repeats. Declare the keys, or use JSON.`);
  if (excluded.some((other) => other.max >= surest && other.max < max))
    report.unsupported(here, `it negates \`maxProperties\`, and ${REPEATS}.`);
  if (min > surest) report.unsupported(minOrigin, `${REPEATS}. Declare the keys and forbid others.`);
  return Math.min(min, surest);
}

export function planObject(
  valueWriter: ValueWriter,
  shape: ObjectShape,
  layout: Layout,
  name: string,
  keyOrder: ObjectPlan['keyOrder'],
): ObjectPlan {
  const { reader, settings } = valueWriter;
  const properties = [...shape.properties];
  const declaredCount =
    settings.extraProperties === 'forbid' ? properties.filter(([, { declared }]) => declared).length : 0;
  const forbids = declaredCount > 0 && declaredCount >= shape.min;
  const isMentioned = (key: string): boolean =>
    shape.evaluatedKeys.some((keys) => reader.judge.matches(keys, key));
  const keys = properties.filter(
    ([key, { declared, required }]) => !forbids || declared || required || isMentioned(key),
  );
  const regions = keyRegions(reader, shape, forbids);
  if (regions.length === 0) return { valueWriter, shape, layout, name, keyOrder, keys, regions, gap: EMPTY };

  // Members in a gap are not counted, which is safe only where more members can do no harm.
  const hasGaps =
    keyOrder === 'declared' && shape.max === Infinity && shape.excluded.every(({ min }) => min === 0);
  const others = (): Expression =>
    repeat(
      sequence([
        choice(regions.map((region) => member(valueWriter, layout, region.keys, region.value))),
        layout.separator,
      ]),
    );
  const gap = hasGaps && keys.length > 0 ? valueWriter.rule(`${name}-extras`, others, true) : EMPTY;
  return {
    valueWriter,
    shape: { ...shape, min: checkRepeats(valueWriter, shape) },
    layout,
    name,
    keyOrder,
    keys,
    regions,
    gap,
  };
}
