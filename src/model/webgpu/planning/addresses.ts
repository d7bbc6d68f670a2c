import type { Activation, Program } from '../../program.ts';
import type { Tensor } from '../../weights/tensor.ts';
import { BATCH_SIZE, rowQuads } from '../kernels/kernel.ts';
import type { GpuPlan } from './plan-program.ts';

/** Where activations lie in the arena, and small tensors among the constants. All is counted in quads. */
export interface Addresses {
  of(item: Activation | Tensor): number;
  arenaQuads: number;
  constants: Tensor[];
  constantQuads: number;
}

/** An activation takes over the room of a dead one of its own shape, whose padding is therefore still zero. */
export function assignAddresses(plan: GpuPlan, { hidden, logits }: Program, headRows: number): Addresses {
  const steps = [...plan.body, ...plan.head];
  const lastUses = new Map(steps.flatMap((step) => step.places.map((item) => [item, step])));
  const addresses = new Map<Activation | Tensor, number>();
  const freeLists = new Map<string, number[]>();
  const homes = new Map<Activation, number[]>();
  const constants: Tensor[] = [];
  let [arenaQuads, constantQuads] = [0, 0];

  function allocate(activation: Activation & { rows?: number }, tokens: number): void {
    const { width, rows = tokens } = activation;
    const free = freeLists.get(`${rows} ${width}`) ?? [];
    freeLists.set(`${rows} ${width}`, free);
    homes.set(activation, free);
    const reused = free.pop();
    addresses.set(activation, reused ?? arenaQuads);
    if (reused === undefined) arenaQuads += rows * rowQuads(width);
  }

  const lasting = new Set([hidden, logits, ...plan.turns.values()]);
  for (const turns of plan.turns.values()) allocate(turns, BATCH_SIZE);
  steps.forEach((step, index) => {
    for (const item of step.places.filter((place) => !addresses.has(place))) {
      if ('width' in item) allocate(item, index < plan.body.length ? BATCH_SIZE : headRows);
      else {
        constants.push(item);
        addresses.set(item, constantQuads);
        constantQuads += item.rows * rowQuads(item.columns);
      }
    }
    for (const item of step.places) {
      if ('width' in item && lastUses.get(item) === step && !lasting.has(item))
        homes.get(item)?.push(of(item));
    }
  });

  function of(item: Activation | Tensor): number {
    return addresses.get(item) as number;
  }
  return { of, arenaQuads, constants, constantQuads };
}
