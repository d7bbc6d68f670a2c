import { ANY_TEXT, choice, complement, intersection } from '../../../ir/build.ts';
import type { Expression } from '../../../ir/expression.ts';
import type { Compilation } from '../values/compilation.ts';
import { NONE, plainlyImplies, type Formula } from '../values/formula.ts';
import type { ObjectShape } from '../values/objects.ts';
import { expressionOf } from '../values/strings.ts';

/** Undeclared keys that every pattern treats alike. */
export interface KeyRegion {
  keys: Expression;
  value: Formula;
  /** What each of the shape's exclusions asks of the value. */
  excludedValues: Formula[];
}

interface Cell {
  keys: Expression;
  within: Expression[];
}

/** Divides the keys that a shape does not name. With `onlyMentioned`, a key that it never speaks of is left out. */
export function keyRegions(
  compilation: Compilation,
  shape: ObjectShape,
  onlyMentioned: boolean,
): KeyRegion[] {
  const { judge, formulas, report } = compilation;
  const valueIn = ({ others }: ObjectShape, { within }: Cell): Formula =>
    formulas.and(...others.filter(({ keys }) => within.includes(keys)).map(({ value }) => value));

  const divide = (cell: Cell, keys: Expression): Cell[] => {
    const within = [...cell.within, keys];
    if (keys === ANY_TEXT) return [{ keys: cell.keys, within }];
    report.spend(100, compilation.here);
    const [inside, outside] = [keys, complement(keys)].map((side) => intersection([cell.keys, side]));
    if (judge.isEmpty(inside)) return [cell];
    return judge.isEmpty(outside)
      ? [{ keys: cell.keys, within }]
      : [
          { keys: inside, within },
          { keys: outside, within: cell.within },
        ];
  };

  const universe =
    onlyMentioned && !shape.evaluatedKeys.includes(ANY_TEXT) ? choice(shape.evaluatedKeys) : ANY_TEXT;
  let cells: Cell[] = [{ keys: universe, within: [] }];
  for (const keys of new Set(
    [shape, ...shape.excluded].flatMap(({ others }) => others.map((rule) => rule.keys)),
  )) {
    cells = cells.flatMap((cell) => divide(cell, keys)).filter((cell) => valueIn(shape, cell) !== NONE);
  }
  return cells.flatMap((cell) => {
    const taken = [...shape.properties.keys()].filter((name) => judge.matches(cell.keys, name));
    const keys = intersection([cell.keys, complement(expressionOf(taken))]);
    const value = valueIn(shape, cell);
    if ((cell.keys !== ANY_TEXT && judge.isEmpty(keys)) || compilation.isEmpty(value)) return [];
    return [{ keys, value, excludedValues: shape.excluded.map((excluded) => valueIn(excluded, cell)) }];
  });
}

/** What the excluded shapes at `fitting` ask of undeclared keys' values, where some values meet it and others do not. */
export function valueConditions(regions: readonly KeyRegion[], fitting: readonly number[]): Set<Formula> {
  return new Set(
    regions.flatMap(({ value, excludedValues }) =>
      fitting
        .map((index) => excludedValues[index])
        .filter((asked) => asked !== NONE && !plainlyImplies(value, asked)),
    ),
  );
}
