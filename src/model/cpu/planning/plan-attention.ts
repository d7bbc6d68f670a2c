import type { Activation, Attend, Heads, KvCache, Rope } from '../../program.ts';
import { readFloats } from '../../weights/tensor.ts';
import { attendKernel } from '../kernels/attend.ts';
import { headLayout, PAGE_POSITIONS, queryLayout } from '../kernels/cache-page.ts';
import { roundQueriesKernel, storeKernel } from '../kernels/round-heads.ts';
import { rotateKernel } from '../kernels/row-kernels.ts';
import { planNormalise } from './plan-rows.ts';
import type { Place, CpuPlan, HostInput } from './plan.ts';

interface Turns extends HostInput {
  rope: Rope;
}

export function planAttention(plan: CpuPlan, { queries, store, cache, scale, window, output }: Attend): void {
  const { headSize } = cache;
  const place = plan.caches.get(cache) ?? placeCache(plan, cache);
  plan.bank = place.bank;
  if (store) {
    const [keys, values] = [store.keys, store.values].map((heads) => planHeads(plan, heads, headSize));
    plan.emit(storeKernel(headSize)({ keys, values, cache: place.address }, () => cache.heads));
  }

  const heads = output.width / headSize;
  const input = planHeads(plan, queries, headSize);
  const rounded = { width: (heads * queryLayout(headSize).bytes) / 4 };
  plan.emit(roundQueriesKernel(headSize)({ input, output: rounded, heads, scale }));
  const given = {
    queries: rounded,
    output,
    cache: place.address,
    queriesPerHead: heads / cache.heads,
    window: Math.min(window ?? Infinity, plan.options.contextSize),
  };
  plan.emit(attendKernel(headSize)(given, (tokenCount) => heads * tokenCount));
}

function placeCache(plan: CpuPlan, cache: KvCache): Place {
  const bytes = cache.heads * headLayout(cache.headSize).bytes;
  plan.makeRoom(bytes * Math.ceil(plan.options.contextSize / PAGE_POSITIONS));
  const place = { bank: plan.bank, address: plan.bank.allocateInPage(bytes) };
  plan.caches.set(cache, place);
  return place;
}

function planHeads(plan: CpuPlan, { input, norm, rope }: Heads, headSize: number): Activation {
  const { width } = input;
  const normalised = norm ? planNormalise(plan, { ...norm, input, output: { width } }) : input;
  if (!rope) return normalised;
  const output = { width };
  const turns = turnsFor(plan, rope, headSize);
  plan.emit(rotateKernel({ input: normalised, turns, output, width, headSize, distance: distanceOf(rope) }));
  return output;
}

const distanceOf = ({ pairing, frequencies }: Rope): number =>
  pairing === 'halves' ? frequencies.columns : 1;

/** What the rotation's kernel weighs by. Layers that share a rope share it. */
function turnsFor(plan: CpuPlan, rope: Rope, headSize: number): Activation {
  const width = 3 * headSize;
  const known = plan.sources.find(
    (source) => (source as Turns).rope === rope && source.output.width === width,
  );
  if (known) return known.output;

  const turns: Turns = {
    rope,
    output: { width },
    async open() {
      const frequencies = await readFloats(rope.frequencies);
      const row = new Float32Array(width).fill(1, 0, headSize);
      return (_, position) => {
        frequencies.forEach((frequency, pair) => {
          const first = rope.pairing === 'halves' ? pair : 2 * pair;
          const second = first + distanceOf(rope);
          row[first] = row[second] = rope.magnitude * Math.cos(position * frequency);
          row[2 * headSize + second] = rope.magnitude * Math.sin(position * frequency);
          row[headSize + first] = -row[2 * headSize + second];
        });
        return row;
      };
    },
  };
  plan.sources.push(turns);
  return turns.output;
}
