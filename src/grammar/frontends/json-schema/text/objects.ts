import { choice } from '../../../ir/build.ts';
import type { Expression } from '../../../ir/expression.ts';
import type { ObjectShape } from '../values/objects.ts';
import { valueConditions } from './key-regions.ts';
import type { Layout } from './layout.ts';
import { MemberWriter } from './members.ts';
import { planObject, type Keys, type ObjectPlan } from './object-plan.ts';
import { withoutRepeatedKeys } from './repeated-keys.ts';
import { UnorderedMemberWriter } from './unordered-members.ts';
import { refuseExport, type ValueWriter } from './value-writer.ts';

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

function writeMembers(plan: ObjectPlan): { members: Expression; mayBeEmpty: boolean } {
  const { valueWriter, shape, layout, name, keyOrder, mayRepeatKeys } = plan;
  if (hasOneOrder(plan)) {
    const writer = new MemberWriter(plan, plan.keys);
    return { members: inOrder(plan, writer), mayBeEmpty: writer.mayBeEmpty };
  }
  const shown = (): Expression =>
    inOrder(
      keyOrder === 'any'
        ? { ...planObject(valueWriter, shape, layout, name, 'declared'), mayRepeatKeys }
        : plan,
    );
  const writer = new UnorderedMemberWriter(plan, keyOrder === 'loose');
  return {
    members: writer.write(valueWriter.settings.showsEveryOrder ? undefined : shown),
    mayBeEmpty: writer.mayBeEmpty,
  };
}

/** The members as an export has them, which is otherwise only where undeclared keys escape exclusions by their values. */
function exported(plan: ObjectPlan, members: Expression): Expression {
  const { valueWriter, shape, keys, regions } = plan;
  if (valueConditions(regions, [...shape.excluded.keys()]).size === 0) return members;
  const forgetful = { ...plan, mayRepeatKeys: true };
  const writer = new MemberWriter(forgetful, keys);
  valueWriter.afterwards(() => writer.inOrder());
  if (writer.needsSeveralKeys) {
    const origin =
      shape.excluded.find(({ othersOrigin }) => othersOrigin)?.othersOrigin ?? valueWriter.reader.here;
    refuseExport(
      valueWriter,
      origin,
      'telling the branches apart takes several undeclared keys, which GBNF cannot keep from repeating.',
    );
  }
  return valueWriter.afterwards(() => writeMembers(forgetful).members);
}

export function writeObjects(
  valueWriter: ValueWriter,
  shape: ObjectShape,
  layout: Layout,
  name: string,
): Expression {
  const plan = planObject(valueWriter, shape, layout, name, valueWriter.settings.keyOrder);
  const { members, mayBeEmpty } = writeMembers(plan);
  return layout.collection(
    'object',
    withoutRepeatedKeys(plan, members, () => exported(plan, members)),
    mayBeEmpty,
  );
}
