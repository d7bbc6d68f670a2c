import type { Normalise, Project } from '../../program.ts';
import type { Tensor } from '../../weights/tensor.ts';
import type { KernelOptions, GpuStep } from '../kernels/kernel.ts';
import type { Lead } from '../kernels/product-input.ts';
import { productStep, tileCount, type Segment, type Tiling } from '../kernels/product.ts';
import type { MatrixPart } from '../weights/matrix-parts.ts';
import { BAND_TILES, CHUNK_COLUMNS } from '../weights/row-layout.ts';
import { inputsOf, type Dataflow } from './dataflow.ts';

/** A shader has 8 storage buffers, of which the arena and the constants take two. */
const MOST_PARTS = 6;
/** Up to this many tokens, a product is limited by memory more than by arithmetic. */
export const FEW_TOKENS = 8;

/** Each workgroup repeats a lead, so a taller product is better off with a dispatch before it. */
const MOST_LED_TILES = 2048;

interface Variant {
  /** That share each read of the weights. */
  tokens: number;
  /** In all the workgroups of those tokens. */
  busyLanes: number;
  mostSlices: number;
  /** In one workgroup. */
  leastLanes: number;
}

const ONE: Variant = { tokens: 1, busyLanes: 65536, mostSlices: 64, leastLanes: 64 };
const FEW: Variant = { ...ONE, tokens: 4 };
const MANY: Variant = { tokens: 8, busyLanes: 8192, mostSlices: 16, leastLanes: 128 };

interface ProductSurroundings {
  options: KernelOptions;
  flow: Dataflow;
  partsOf(tensor: Tensor): MatrixPart[];
  /** What makes the input, if one token's product is to do that itself. */
  norm?: Normalise;
  /** The dispatch before, if it is a lead, which one token's product may take over. */
  before?: { lead: Lead; step: GpuStep };
}

/** A step for one token, one for a few and one for many. */
export function productSteps(project: Project, context: ProductSurroundings): GpuStep[] {
  const { options, norm, before } = context;
  const { input } = project;
  const rawInput = norm?.input ?? input;
  const dispatches = dispatchesOf(segmentsOf(project, context));
  const isLed =
    before?.lead.tail.at(-1)?.output === rawInput &&
    rawInput.width % CHUNK_COLUMNS === 0 &&
    tileTotal(dispatches[0]) <= MOST_LED_TILES &&
    !dispatches[0].some(({ tail }) => tail.flatMap(inputsOf).includes(rawInput));
  if (isLed) keepForBatches(before.step);

  return dispatches.flatMap((segments, index) => {
    const forOne = { input: rawInput, lead: isLed && index === 0 ? before.lead : undefined, norm, segments };
    const forMore = { input, segments };
    return [
      productStep(options, forOne, tilingFor(segments, ONE), (count) => count === 1),
      productStep(options, forMore, tilingFor(segments, FEW), (count) => count > 1 && count <= FEW_TOKENS),
      productStep(options, forMore, tilingFor(segments, MANY), (count) => count > FEW_TOKENS),
    ];
  });
}

/** For a step whose work one token's product does. */
export function keepForBatches(step: GpuStep): void {
  const { grid } = step;
  step.grid = (span) => (span.count > 1 ? grid(span) : undefined);
}

const tileTotal = (segments: Segment[]): number => segments.reduce((sum, each) => sum + tileCount(each), 0);

function segmentsOf({ projections }: Project, { flow, partsOf }: ProductSurroundings): Segment[] {
  const segments: Segment[] = [];
  const left = new Set(projections);
  for (const projection of left) {
    left.delete(projection);
    const parts = partsOf(projection.matrix);
    const [reader] = flow.readersOf(projection.output);
    const partner = [...left].find(
      ({ matrix, output }) =>
        flow.readersOf(output)[0] === reader && partsOf(matrix)[0].rows === parts[0].rows,
    );
    const jointTail = partner ? flow.takeTail([projection.output, partner.output]) : [];
    const joined = partner && jointTail.length > 0 ? [projection, partner] : [projection];
    const tail = joined.length > 1 ? jointTail : flow.takeTail([projection.output]);
    for (const each of joined) left.delete(each);
    for (const index of parts.keys())
      segments.push({
        factors: joined.map((each) => ({ part: partsOf(each.matrix)[index], projection: each })),
        tail,
      });
  }
  return segments;
}

function dispatchesOf(segments: Segment[]): Segment[][] {
  const dispatches: Segment[][] = [[]];
  for (const segment of segments) {
    const last = dispatches[dispatches.length - 1];
    if ([...last, segment].flatMap(({ factors }) => factors).length > MOST_PARTS) dispatches.push([segment]);
    else last.push(segment);
  }
  return dispatches;
}

/** Rows are sliced only as far as it takes to keep a large GPU busy, since slices have to be summed. */
function tilingFor(segments: Segment[], { tokens, busyLanes, mostSlices, leastLanes }: Variant): Tiling {
  const { chunks } = segments[0].factors[0].part.layout;
  const wanted = Math.min(mostSlices, chunks, busyLanes / tileTotal(segments));
  const slices = 2 ** Math.max(0, Math.ceil(Math.log2(wanted)));
  return { tokens, slices, tiles: Math.max(BAND_TILES, leastLanes / slices) };
}
