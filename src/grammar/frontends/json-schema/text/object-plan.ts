import { choice, distinct, repeat, sequence } from '../../../ir/build.ts';
import { EMPTY, type Expression } from '../../../ir/expression.ts';
import type { SchemaSettings } from '../options.ts';
import type { Formula } from '../values/formula.ts';
import type { ObjectShape, Property } from '../values/objects.ts';
import { keyRegions, type KeyRegion } from './key-regions.ts';
import type { Layout } from './layout.ts';
import { domainOf, listScarceKeys, surestCount } from './repeated-keys.ts';
import type { ValueWriter } from './value-writer.ts';

export type Keys = readonly (readonly [name: string, property: Property])[];

export interface SpeltRegion extends KeyRegion {
  /** What comes before a value: one of the keys that has not come yet. */
  keyText: Expression;
}

/** Which keys the objects of one shape may be written with. */
export interface ObjectPlan {
  valueWriter: ValueWriter;
  shape: ObjectShape;
  layout: Layout;
  name: string;
  keyOrder: SchemaSettings['keyOrder'];
  /** In declared order. */
  keys: Keys;
  regions: SpeltRegion[];
  /** Any number of undeclared members, each with its separator, where they may come before a declared key. */
  gap: Expression;
  /** Set for an export, where nothing remembers the undeclared keys. */
  mayRepeatKeys?: boolean;
}

/** `key` is a declared name, or a region's `keyText`. */
export function member(
  valueWriter: ValueWriter,
  layout: Layout,
  key: string | Expression,
  value: Formula,
): Expression {
  const keyText = typeof key === 'string' ? layout.key(key) : key;
  return sequence([keyText, valueWriter.value(value, layout.inner('object'))]);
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
  const named = properties.filter(
    ([key, { declared, required }]) => !forbids || declared || required || isMentioned(key),
  );
  const { listed, unlisted } = listScarceKeys(reader, shape, keyRegions(reader, shape, forbids));
  const keys = [...named, ...listed];
  const regions = unlisted.map((region) => ({
    ...region,
    keyText: distinct(layout.key(region.keys), domainOf(valueWriter, shape, layout, region, unlisted)),
  }));
  if (regions.length === 0) return { valueWriter, shape, layout, name, keyOrder, keys, regions, gap: EMPTY };

  // Members in a gap are not counted, which is safe only where more members can do no harm.
  const hasGaps =
    keyOrder === 'declared' &&
    shape.min <= surestCount(shape) &&
    shape.max === Infinity &&
    shape.excluded.every(({ min }) => min === 0);
  const others = (): Expression =>
    repeat(
      sequence([
        choice(regions.map((region) => member(valueWriter, layout, region.keyText, region.value))),
        layout.separator,
      ]),
    );
  const gap = hasGaps && keys.length > 0 ? valueWriter.rule(`${name}-extras`, others, true) : EMPTY;
  return {
    valueWriter,
    shape,
    layout,
    name,
    keyOrder,
    keys,
    regions,
    gap,
  };
}
