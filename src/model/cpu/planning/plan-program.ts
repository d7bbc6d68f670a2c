import type { Operation, Program } from '../../program.ts';
import { addKernel, gateKernel } from '../kernels/row-kernels.ts';
import { planAttention } from './plan-attention.ts';
import { planProjection } from './plan-projection.ts';
import { planConvolve, planDeltaRule, planEmbed, planNormalise, planScale } from './plan-rows.ts';
import { CpuPlan, type CpuPlanOptions } from './plan.ts';

const writesState = (operation: Operation): boolean =>
  operation.kind === 'attend' ? Boolean(operation.store) : ['convolve', 'deltaRule'].includes(operation.kind);

export function planProgram({ body, head }: Program, options: CpuPlanOptions): CpuPlan {
  const plan = new CpuPlan(options);
  // What follows the last state matters only to logits, so a prompt skips the last layer's feed-forward.
  const lastWithState = body.findLastIndex(writesState);
  [...body, ...head].forEach((operation, index) => {
    plan.isForLogits = index > lastWithState;
    planOperation(plan, operation);
  });
  return plan;
}

function planOperation(plan: CpuPlan, operation: Operation): void {
  switch (operation.kind) {
    case 'embed':
      return planEmbed(plan, operation);
    case 'normalise':
      return void planNormalise(plan, operation);
    case 'project':
      return planProjection(plan, operation);
    case 'gate': {
      const { curve, firstColumn = 0, output } = operation;
      return plan.emit(gateKernel(curve)({ ...operation, firstColumn, width: output.width }));
    }
    case 'add':
      return plan.emit(addKernel({ ...operation, width: operation.output.width }));
    case 'scale':
      return planScale(plan, operation);
    case 'attend':
      return planAttention(plan, operation);
    case 'convolve':
      return planConvolve(plan, operation);
    case 'deltaRule':
      return planDeltaRule(plan, operation);
    default:
      operation satisfies never;
  }
}
