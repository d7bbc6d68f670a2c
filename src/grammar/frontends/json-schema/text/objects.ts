import { choice } from '../../../ir/build.ts';
import type { Expression } from '../../../ir/expression.ts';
import type { ObjectShape } from '../values/objects.ts';
import type { Layout } from './layout.ts';
import { MemberWriter } from './members.ts';
import { planObject, type Keys, type ObjectPlan } from './object-plan.ts';
import { withoutRepeatedKeys } from './repeated-keys.ts';
import { UnorderedMemberWriter } from './unordered-members.ts';
import type { ValueWriter } from './value-writer.ts';

/** Many generators sort `properties` by name, which leaves the author's order only in `required`. */
function requiredFirst(keys: Keys, { listedAsRequired }: ObjectShape): Keys | undefined {
  const listed = new Map(listedAsRequired.map((name, index) => [name, index]));
  const sorted = keys.toSorted(([a], [b]) => (listed.get(a) ?? listed.size) - (listed.get(b) ?? listed.size));
  return sorted.some((key, index) => key !== keys[index]) ? sorted : undefined;
}

function inOrder(plan: ObjectPlan, writer = new MemberWriter(plan, plan.keys)): Expression {
  const other = plan.keyOrder === 'declared' ? requiredFirst(plan.keys, plan.shape) : undefined;
  return other ? choice([writer.inOrder(), new MemberWriter(plan, other).inOrder()]) : writer.inOrder();
}

function hasOneOrder({ keyOrder, keys, regions }: ObjectPlan): boolean {
  if (keyOrder === 'declared' || keyOrder === 'fixed' || keys.length + Math.sign(regions.length) < 2)
    return true;
  return keyOrder === 'loose' && regions.length === 0 && keys.every(([, { required }]) => required);
}

export function writeObjects(
  valueWriter: ValueWriter,
  shape: ObjectShape,
  layout: Layout,
  name: string,
): Expression {
  const { keyOrder, showsEveryOrder } = valueWriter.settings;
  const plan = planObject(valueWriter, shape, layout, name, keyOrder);
  const enclose = (members: Expression, mayBeEmpty: boolean): Expression =>
    layout.collection('object', withoutRepeatedKeys(plan, members), mayBeEmpty);
  if (hasOneOrder(plan)) {
    const writer = new MemberWriter(plan, plan.keys);
    return enclose(inOrder(plan, writer), writer.mayBeEmpty);
  }
  const shown = (): Expression =>
    inOrder(keyOrder === 'any' ? planObject(valueWriter, shape, layout, name, 'declared') : plan);
  const writer = new UnorderedMemberWriter(plan, keyOrder === 'loose');
  return enclose(writer.write(showsEveryOrder ? undefined : shown), writer.mayBeEmpty);
}
