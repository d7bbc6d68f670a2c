import type { Activation, KvCache, Normalise, Operation, Program, Rope } from '../../program.ts';
import type { Tensor } from '../../weights/tensor.ts';
import { attentionSteps } from '../kernels/attend.ts';
import type { Attention } from '../kernels/heads.ts';
import type { KernelOptions, GpuStep } from '../kernels/kernel.ts';
import type { Lead } from '../kernels/product-input.ts';
import { convolveStep, deltaRuleStep } from '../kernels/recurrent.ts';
import { embedStep, normaliseStep, pointwiseStep } from '../kernels/rows.ts';
import { matrixParts, type MatrixPart } from '../weights/matrix-parts.ts';
import { Dataflow } from './dataflow.ts';
import { keepForBatches, productSteps } from './plan-products.ts';

export interface GpuPlanOptions extends Omit<KernelOptions, 'hidden'> {
  /** The most that one buffer holds of a matrix. */
  partBytes: number;
  /** One token attends to this many positions in one workgroup for each head. */
  unsplitPositions: number;
}

/** A program as dispatches. It reads no weights and needs no device. */
export interface GpuPlan {
  body: GpuStep[];
  head: GpuStep[];
  /** The host writes these before each pass. */
  turns: Map<Rope, Activation>;
}

export const cacheBytesPerPosition = ({ heads, headSize }: KvCache): number => 2 * heads * headSize;

export function planProgram(program: Program, planOptions: GpuPlanOptions): GpuPlan {
  const turns = new Map<Rope, Activation>();
  const turnsOf = memoised((rope: Rope) => ({ width: 2 * rope.frequencies.columns }), turns);
  const partsOf = memoised((tensor: Tensor): MatrixPart[] => matrixParts(tensor, planOptions.partBytes));
  const memoriesOf = memoised((cache: KvCache): Attention['memories'] => {
    const bytesPerPosition = cacheBytesPerPosition(cache);
    return { keys: { kind: 'cache', bytesPerPosition }, values: { kind: 'cache', bytesPerPosition } };
  });

  function plan(operations: Operation[], result: Activation, options: KernelOptions): GpuStep[] {
    const flow = new Dataflow(operations, result);
    const fusedNorms = new Map<Activation, Normalise>();
    let lastLead: { lead: Lead; step: GpuStep } | undefined;

    function normaliseSteps(norm: Normalise): GpuStep[] {
      const tail = flow.takeTail([norm.output]);
      const step = normaliseStep(options, norm, tail);
      const readers = flow.readersOf(norm.output);
      const isWholeRow = norm.gain.columns === norm.input.width;
      if (isWholeRow && readers.length > 0 && readers.every(({ kind }) => kind === 'project')) {
        fusedNorms.set(norm.output, norm);
        keepForBatches(step);
      } else lastLead = isWholeRow ? { lead: { norm, tail }, step } : undefined;
      return [step];
    }

    function stepsOf(operation: Operation): GpuStep[] {
      const before = lastLead;
      if (operation.kind !== 'normalise') lastLead = undefined;
      switch (operation.kind) {
        case 'embed':
          return partsOf(operation.table).map((part) => embedStep(options, operation, part));
        case 'normalise':
          return normaliseSteps(operation);
        case 'project':
          return productSteps(operation, {
            options,
            flow,
            partsOf,
            before,
            norm: fusedNorms.get(operation.input),
          });
        case 'attend': {
          const attention = { ...operation, memories: memoriesOf(operation.cache), turnsOf };
          return attentionSteps(options, attention, planOptions.unsplitPositions);
        }
        case 'convolve':
          return [convolveStep(options, operation, flow.takeTail([operation.output]))];
        case 'deltaRule':
          return [deltaRuleStep(options, operation)];
        default:
          return [pointwiseStep(options, [operation, ...flow.takeTail([operation.output])])];
      }
    }
    return Array.from(flow.operations(), stepsOf).flat();
  }

  const { body, hidden, head, logits } = program;
  return {
    body: plan(body, hidden, planOptions),
    head: plan(head, logits, { ...planOptions, hidden }),
    turns,
  };
}

function memoised<Key, Value>(make: (key: Key) => Value, made = new Map<Key, Value>()): (key: Key) => Value {
  return (key) => {
    const value = made.get(key) ?? make(key);
    made.set(key, value);
    return value;
  };
}
