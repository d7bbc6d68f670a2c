import { scope } from '../../../ir/build.ts';
import type { Domain, Expression } from '../../../ir/expression.ts';
import type { Json } from '../document/json.ts';
import type { KeywordReader } from '../keywords/reader.ts';
import type { ArrayShape } from '../values/arrays.ts';
import { NONE, type Formula } from '../values/formula.ts';
import { ItemWriter } from './items.ts';
import { leastCount, listValues, withoutRepeats } from './finite-values.ts';
import type { Layout } from './layout.ts';
import { refuseExport, type ValueWriter } from './value-writer.ts';

/** An array is not asked to be longer than it has values, if they are this few. It spares samples their retries. */
const FEW_VALUES = 16;

function positionsOf({ prefix, rest, max }: ArrayShape): Formula[] {
  return [...prefix, rest].slice(0, max);
}

/** The sets of values that an item may have to come from: those of a position that meet some tallies, and no others. */
function cellsOf({ formulas, report, here }: KeywordReader, shape: ArrayShape): Formula[] {
  let cells = positionsOf(shape);
  for (const { value } of shape.tallies) {
    cells = cells.flatMap((cell) => [formulas.and(cell, value), formulas.and(cell, formulas.not(value))]);
    report.spend(cells.length, here);
  }
  return [...new Set(cells)];
}

function allBut({ formulas }: KeywordReader, values: readonly Json[]): Formula {
  return formulas.not(formulas.or(...values.map((value) => formulas.constant(value))));
}

/** The values that an array could use up while it still needs them. */
function scarceValues(reader: KeywordReader, shape: ArrayShape, cells: Formula[]): Json[] {
  const tallied = shape.tallies.reduce((sum, { min }) => sum + min, 0);
  const lastStart = Math.max(shape.prefix.length, ...shape.tallies.map(({ from }) => from));
  const needed = Math.max(shape.min, tallied > 0 ? lastStart : 0) + tallied;
  let scarce: Json[] = [];
  for (let count = -1; needed > 1 && count < scarce.length;) {
    count = scarce.length;
    for (const cell of cells) {
      const all = withoutRepeats([...scarce, ...(listValues(reader, cell, scarce.length + needed) ?? [])]);
      if (all.length - scarce.length < needed) scarce = all;
    }
  }
  return scarce;
}

/** With no memory there is a rule for each set of values so far, so all must be listed. */
function writeListed(valueWriter: ValueWriter, shape: ArrayShape, layout: Layout, name: string): Expression {
  const { reader } = valueWriter;
  const lists = positionsOf(shape).map((item) => listValues(reader, item));
  if (lists.every((list) => list !== undefined)) {
    const apart = { listed: withoutRepeats(lists.flat()), others: NONE };
    return new ItemWriter(valueWriter, shape, layout, name, apart).write();
  }
  refuseExport(
    valueWriter,
    shape.unique ?? reader.here,
    'GBNF cannot remember, so it keeps items apart only if they come from a short list, such as an `enum`.',
  );
  return new ItemWriter(valueWriter, shape, layout, name).write();
}

/**
 * One or more items that all differ. The matcher's memory keeps them apart, and looks only one item ahead. So values
 * that a later item may depend on, as on a `const` in `contains`, are kept apart by the grammar's own states.
 */
function writeUniqueItems(
  valueWriter: ValueWriter,
  shape: ArrayShape,
  layout: Layout,
  name: string,
): Expression {
  const { reader } = valueWriter;
  const cells = cellsOf(reader, shape);
  const isUniform = shape.prefix.length + shape.tallies.length === 0;
  const listed = isUniform ? [] : scarceValues(reader, shape, cells);
  const others = allBut(reader, listed);
  const most = isUniform
    ? listValues(reader, shape.rest, Math.max(shape.min, FEW_VALUES))?.length
    : undefined;

  const count = (): number =>
    Math.min(...cells.map((cell) => leastCount(reader, reader.formulas.and(cell, others)) || Infinity));
  let size: number | undefined;
  const domain: Domain = {
    notation: layout.inner('array').notation,
    needed: isUniform ? shape.min : Infinity,
    size: () => (size ??= valueWriter.afterwards(count)),
  };
  const bounded = { ...shape, max: Math.min(shape.max, most ?? Infinity) };
  const items = new ItemWriter(valueWriter, bounded, layout, name, { listed, others, domain }).write();
  let exported: Expression | undefined;
  return scope(
    items,
    () => (exported ??= valueWriter.afterwards(() => writeListed(valueWriter, shape, layout, name))),
  );
}

export function writeArrays(
  valueWriter: ValueWriter,
  shape: ArrayShape,
  layout: Layout,
  name: string,
): Expression {
  const items =
    shape.unique && shape.max > 1
      ? writeUniqueItems(valueWriter, shape, layout, name)
      : new ItemWriter(valueWriter, shape, layout, name).write();
  return layout.collection('array', items, shape.min === 0 && shape.tallies.every(({ min }) => min === 0));
}
