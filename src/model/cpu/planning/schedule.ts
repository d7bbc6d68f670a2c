import type { Activation } from '../../program.ts';
import { STEP } from '../kernels/kernel.ts';
import { roundUp, type Bank } from './bank.ts';
import type { Place, CpuPlan, PlannedStep } from './plan.ts';

/** The most tokens of a pass. Their sums and a strip of their inputs stay in the processor's first cache. */
export const BATCH_SIZE = 32;

/** The rows of an activation. */
export interface RowBuffer extends Place {
  stride: number;
}

/** Steps in a row that share a bank, and so run with no word from the host. */
export interface Stage {
  bank: Bank;
  /** What the host first brings from other banks. */
  copies: { from: RowBuffer; to: RowBuffer }[];
  /** Each has a buffer for each of its activations. */
  steps: (PlannedStep & { buffers: RowBuffer[] })[];
  firstRecord: number;
}

export interface Schedule {
  /** One for each of the plan's sources. */
  sources: RowBuffer[];
  stages: Stage[];
  logits: RowBuffer;
}

/** Gives every activation a buffer in each bank that uses it, for as long as it is read. */
export function schedule(plan: CpuPlan, logits: Activation): Schedule {
  const buffers = new Buffers();
  const lastUses = new Map(
    plan.steps.flatMap((step) => step.activations.map((used) => [used, step] as const)),
  );
  lastUses.delete(logits);
  const sources = plan.sources.map(({ output }) => buffers.of(output, plan.banks[0]));

  const stages = runsOf(plan.steps).map((run): Stage => {
    const [{ bank }] = run;
    const copies = [...new Set(run.flatMap(({ activations }) => activations))].flatMap((activation) => {
      const held = buffers.holding(activation);
      if (held.length === 0 || held.some((buffer) => buffer.bank === bank)) return [];
      return [{ from: held[0], to: buffers.of(activation, bank) }];
    });
    const steps = run.map((step) => {
      const used = step.activations.map((activation) => buffers.of(activation, bank));
      for (const activation of step.activations)
        if (lastUses.get(activation) === step) buffers.release(activation);
      return { ...step, buffers: used };
    });
    return { bank, copies, steps, firstRecord: bank.allocate(steps.length * STEP.bytes) };
  });
  return { sources, stages, logits: buffers.holding(logits)[0] };
}

function runsOf(steps: PlannedStep[]): PlannedStep[][] {
  const starts = [...steps.keys()].filter((index) => steps[index].bank !== steps[index - 1]?.bank);
  return starts.map((start, run) => steps.slice(start, starts[run + 1]));
}

class Buffers {
  readonly #held = new Map<Activation, RowBuffer[]>();
  readonly #free: RowBuffer[] = [];

  holding(activation: Activation): RowBuffer[] {
    return this.#held.get(activation) ?? [];
  }

  of(activation: Activation, bank: Bank): RowBuffer {
    const held = this.holding(activation);
    const known = held.find((buffer) => buffer.bank === bank);
    if (known) return known;
    // An odd number of cache lines, so that the same column of each row falls in another set of the cache.
    const stride = roundUp(4 * activation.width, 128) + 64;
    const free = this.#free.findLastIndex((buffer) => buffer.bank === bank && buffer.stride === stride);
    const buffer =
      free < 0
        ? { bank, stride, address: bank.allocate(BATCH_SIZE * stride) }
        : this.#free.splice(free, 1)[0];
    this.#held.set(activation, [...held, buffer]);
    return buffer;
  }

  release(activation: Activation): void {
    this.#free.push(...this.holding(activation));
    this.#held.delete(activation);
  }
}
