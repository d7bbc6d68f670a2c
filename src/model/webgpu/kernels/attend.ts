import type { Activation } from '../../program.ts';
import { cacheAccess, declareHeads, storeOctet, storeStep, type Attention } from './heads.ts';
import {
  float,
  ShaderWriter,
  repeat,
  times,
  type Grid,
  type KernelOptions,
  type TokenRange,
  type GpuStep,
} from './kernel.ts';

/** Also the positions that a workgroup scores at a time. */
const THREADS = 128;
/** The tokens of a batch that share each read of the cache. */
const BATCH_QUERIES = 4;
const MOST_SPLITS = 32;
/** The score of a position that a token does not see. */
const UNSEEN = '-1e30f';

/** Where splits leave their work: for each head and split, its weighted values, then its highest score and total. */
export interface Scratch extends Activation {
  rows: 1;
}

/** One token's positions are split over workgroups once they are more than `unsplitPositions`, and then merged. */
export function attentionSteps(
  options: KernelOptions,
  attention: Attention,
  unsplitPositions: number,
): GpuStep[] {
  const { cache, output, window = Infinity } = attention;
  const heads = output.width / cache.headSize;
  const scratch: Scratch = { width: heads * MOST_SPLITS * (cache.headSize + 4), rows: 1 };
  function splitsOf({ position }: TokenRange): number {
    const seen = Math.min(window, position + 1);
    if (seen <= unsplitPositions) return 1;
    return Math.min(MOST_SPLITS, Math.ceil(seen / Math.min(THREADS, unsplitPositions)));
  }
  return [
    ...(attention.store ? [storeStep(options, attention)] : []),
    attendStep(options, attention, undefined, ({ count }) =>
      count > 1 ? [heads, Math.ceil(count / BATCH_QUERIES)] : undefined,
    ),
    attendStep(options, attention, scratch, (span) =>
      span.count > 1 ? undefined : [heads, 1, splitsOf(span)],
    ),
    mergeStep(options, attention, scratch, (span) =>
      span.count > 1 || splitsOf(span) === 1 ? undefined : [heads],
    ),
  ];
}

const scratchQuad = (
  kernel: ShaderWriter,
  scratch: Scratch,
  headSize: number,
  split: string,
  quad: string,
): string => kernel.quad(scratch, '0', `(head * ${MOST_SPLITS} + ${split}) * ${headSize / 4 + 1} + ${quad}`);

/**
 * First each lane scores one position. Then it takes one octet of the values at every `strands`th position, with a
 * running softmax of its own, and at the end the strands are merged. With a `scratch`, it serves one token.
 */
function attendStep(
  options: KernelOptions,
  attention: Attention,
  scratch: Scratch | undefined,
  grid: Grid,
): GpuStep {
  const kernel = new ShaderWriter(options);
  const { cache, output, scale } = attention;
  const window = Math.min(attention.window ?? Infinity, 2 ** 30);
  const octets = cache.headSize / 8;
  const strands = 2 ** Math.floor(Math.log2(THREADS / octets));
  const queries = scratch ? 1 : BATCH_QUERIES;
  const eachQuery = (code: string): string => repeat('query', queries, code);
  const eachPlace = (code: string): string =>
    repeat('step', THREADS / strands, `let place = step * ${strands} + strand; ${code}`);
  const [keyAt, valueAt] = (['keys', 'values'] as const).map((side) => cacheAccess(kernel, attention, side));
  declareHeads(kernel, attention, 'queryOctet', attention.queries);
  kernel.declare(`
    var<workgroup> queries: array<mat2x4f, ${queries * octets}>;
    var<workgroup> scores: array<array<f32, ${THREADS}>, ${queries}>;
    var<workgroup> strandSums: array<mat2x4f, ${THREADS}>;
    var<workgroup> strandSoftmaxes: array<vec2f, ${THREADS}>;`);

  // Every query head of a cache head writes the same bits, so that none has to wait for another workgroup.
  const storeOwn = (): string => `
    if (end == last + 1) {
      let back = ${THREADS - 1} - lane;
      if (back < ${octets}) ${storeOctet(kernel, attention, 'keys', 'back')}
      else if (back - ${THREADS / 2} < ${octets}) ${storeOctet(kernel, attention, 'values', `back - ${THREADS / 2}`)}
    }
    storageBarrier();`;

  const score = `
    let position = start + lane;
    var products = array<vec4f, ${queries}>();
    if (position < end) {
      for (var at = 0u; at < ${octets}; at++) {
        let key = widen(${keyAt('position', 'cacheHead', 'at')});
        ${eachQuery(`let own = queries[query * ${octets} + at]; products[query] += key[0] * own[0] + key[1] * own[1];`)}
      }
    }
    ${eachQuery(`
      let isSeen = position < end && first + query - position < ${window};
      scores[query][lane] = select(${UNSEEN}, dot(products[query], vec4f(1)), isSeen);`)}`;

  const weigh = `
    ${eachQuery(`
      let before = highests[query];
      ${eachPlace('highests[query] = max(highests[query], scores[query][place]);')}
      let kept = exp(before - highests[query]);
      totals[query] *= kept;
      sums[query] *= kept;`)}
    ${eachPlace(`
      let value = widen(${valueAt('min(start + place, end - 1)', 'cacheHead', 'octet')});
      ${eachQuery(`
        let score = scores[query][place];
        let weight = select(0f, exp(score - highests[query]), score != ${UNSEEN});
        totals[query] += weight;
        sums[query] += weight * value;`)}`)}`;

  const writeOutput = times(2, (half) =>
    kernel.write(output, 'token + query', `(head * ${octets} + lane) * 2 + ${half}`, `sum[${half}] / total`),
  );
  const writeSplit = (scratch: Scratch): string => {
    const quad = (index: string): string => scratchQuad(kernel, scratch, cache.headSize, 'group.z', index);
    return `${times(2, (half) => `${quad(`2 * lane + ${half}`)} = sum[${half}];`)}
      if (lane == 0) { ${quad(`${2 * octets}`)} = vec4f(highest, total, f32(groups.z), 0); }`;
  };
  const mergeStrands = `
    strandSums[lane] = sums[query];
    strandSoftmaxes[lane] = vec2f(highests[query], totals[query]);
    workgroupBarrier();
    if (lane < ${octets} && token + query < span.count) {
      var highest = ${UNSEEN};
      var total = 0f;
      var sum = mat2x4f();
      for (var other = 0u; other < ${strands}; other++) { highest = max(highest, strandSoftmaxes[other * ${octets}].x); }
      for (var other = 0u; other < ${strands}; other++) {
        let softmax = strandSoftmaxes[other * ${octets}];
        let weight = exp(softmax.x - highest);
        total += weight * softmax.y;
        sum += weight * strandSums[other * ${octets} + lane];
      }
      ${scratch ? `if (groups.z > 1) { ${writeSplit(scratch)} } else { ${writeOutput} }` : writeOutput}
    }
    ${scratch ? '' : 'workgroupBarrier();'}`;

  const body = `
    let head = group.x;
    let cacheHead = head / ${output.width / cache.headSize / cache.heads};
    let token = group.y * ${queries};
    let first = span.position + token;
    let last = span.position + min(token + ${queries}, span.count) - 1;
    let earliest = max(first + 1, ${window}) - ${window};
    let share = (last - earliest + groups.z) / groups.z;
    let end = min(earliest + (group.z + 1) * share, last + 1);
    for (var at = lane; at < ${queries * octets}; at += ${THREADS}) {
      queries[at] = ${float(scale)} * queryOctet(min(token + at / ${octets}, span.count - 1), head, at % ${octets});
    }
    ${scratch && attention.store ? storeOwn() : ''}
    workgroupBarrier();

    let octet = lane % ${octets};
    let strand = lane / ${octets};
    var highests = array(${times(queries, () => UNSEEN, ', ')});
    var totals = array<f32, ${queries}>();
    var sums = array<mat2x4f, ${queries}>();
    for (var start = earliest + group.z * share; start < end; start += ${THREADS}) {
      ${score}
      workgroupBarrier();
      if (strand < ${strands} && start + strand < end) { ${weigh} }
      workgroupBarrier();
    }
    ${eachQuery(mergeStrands)}`;
  return kernel.finish(THREADS, body, grid);
}

function mergeStep(
  options: KernelOptions,
  { cache, output }: Attention,
  scratch: Scratch,
  grid: Grid,
): GpuStep {
  const kernel = new ShaderWriter(options);
  const quads = cache.headSize / 4;
  const splitQuad = (split: string, quad: string): string =>
    scratchQuad(kernel, scratch, cache.headSize, split, quad);
  // A loop of fixed length lets the loads start together.
  const eachSplit = (code: string): string => `
    for (var index = 0u; index < ${MOST_SPLITS}; index++) {
      let split = min(index, splits - 1);
      let softmax = ${splitQuad('split', `${quads}`)};
      ${code}
    }`;
  const body = `
    let head = group.x;
    let splits = u32(${splitQuad('0', `${quads}`)}.z);
    var highest = ${UNSEEN};
    var total = 0f;
    var sum = vec4f();
    ${eachSplit('highest = max(highest, softmax.x);')}
    ${eachSplit(`
      let weight = select(0f, exp(softmax.x - highest), index < splits);
      total += weight * softmax.y;
      sum += weight * ${splitQuad('split', 'lane')};`)}
    ${kernel.write(output, '0', `head * ${quads} + lane`, 'sum / total')}`;
  return kernel.finish(quads, body, grid);
}
