import { choice } from '../../../ir/build.ts';
import type { Expression } from '../../../ir/expression.ts';
import type { ObjectShape } from '../values/objects.ts';
import type { Layout } from './layout.ts';
import { MemberWriter } from './members.ts';
import { planObject, type Keys } from './object-plan.ts';
import type { ValueWriter } from './value-writer.ts';

/** Many generators sort `properties` by name, which leaves the author's order only in `required`. */
function requiredFirst(keys: Keys, { listedAsRequired }: ObjectShape): Keys | undefined {
  const listed = new Map(listedAsRequired.map((name, index) => [name, index]));
  const sorted = keys.toSorted(([a], [b]) => (listed.get(a) ?? listed.size) - (listed.get(b) ?? listed.size));
  return sorted.some((key, index) => key !== keys[index]) ? sorted : undefined;
}

export function writeObjects(
  valueWriter: ValueWriter,
  shape: ObjectShape,
  layout: Layout,
  name: string,
): Expression {
  const { keyOrder } = valueWriter.settings;
  const plan = planObject(valueWriter, shape, layout, name);
  const writer = new MemberWriter(plan, plan.keys);
  // Built for any order too, so that whatever must be refused is met now.
  const inOrder = writer.inOrder();
  const other = keyOrder === 'declared' ? requiredFirst(plan.keys, shape) : undefined;
  const ordered = other ? choice([inOrder, new MemberWriter(plan, other).inOrder()]) : inOrder;
  return layout.collection('object', keyOrder === 'any' ? writer.inAnyOrder() : ordered, writer.mayBeEmpty);
}
