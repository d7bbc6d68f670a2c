import type { Activation, Normalise, Project } from '../../program.ts';
import type { MatrixPart } from '../weights/matrix-parts.ts';
import { ShaderWriter, repeat, times, type KernelOptions, type GpuStep } from './kernel.ts';
import { matrixReader } from './matrix-reader.ts';
import { productInput, type Lead } from './product-input.ts';
import { shrinkOf, sumSlices } from './sum-slices.ts';
import { writeThrough, type Pointwise } from './tail.ts';

/** The rows that some workgroups of a dispatch work out: of one matrix, or of two that the tail joins. */
export interface Segment {
  factors: { part: MatrixPart; projection: Project['projections'][number] }[];
  tail: Pointwise[];
}

/** `lead` and `norm` come before the product, in that order. They are for one token, whose dispatches are short. */
export interface FusedProduct {
  input: Activation;
  lead?: Lead;
  norm?: Normalise;
  segments: Segment[];
}

/** A workgroup takes `tiles` tiles and `tokens` tokens. Each lane takes one tile, and every `slices`th chunk. */
export interface Tiling {
  tiles: number;
  slices: number;
  tokens: number;
}

const MULTIPLY_ADD = `
  fn multiplyAdd(weights: mat4x4f, x: vec4f, sum: vec4f) -> vec4f {
    return fma(weights[3], x.wwww, fma(weights[2], x.zzzz, fma(weights[1], x.yyyy, fma(weights[0], x.xxxx, sum))));
  }`;

export function productStep(
  options: KernelOptions,
  product: FusedProduct,
  tiling: Tiling,
  serves: (count: number) => boolean,
): GpuStep {
  const kernel = new ShaderWriter(options);
  kernel.declare(MULTIPLY_ADD);
  const { norm, segments } = product;
  const { tiles, slices, tokens } = tiling;
  const input = productInput(kernel, product.input, product.lead, tiles * slices);
  // By factor and then by token. With a norm, the input's squares come last.
  const sums = tokens * Math.max(...segments.map(({ factors }) => factors.length)) + (norm ? 1 : 0);
  const squares = `sums[${sums - 1}]`;
  const readInput = `var x = ${input.quad('firstToken + at', 'chunk * 8 + quad')};
    ${norm ? `${squares} = fma(x, x, ${squares}); x *= ${kernel.constantQuad(norm.gain, 'chunk * 8 + quad')};` : ''}`;

  let groups = 0;
  const firstGroups = segments.map((segment) => {
    const first = groups;
    groups += Math.ceil(tileCount(segment) / tiles);
    return first;
  });
  const inSegment = (code: (segment: Segment) => string): string =>
    segments
      .map(
        (segment, index) => `if (group.y < ${firstGroups[index + 1] ?? groups}) {
          let tile = (group.y - ${firstGroups[index]}) * ${tiles} + lane % ${tiles};
          if (tile < ${tileCount(segment)}) { ${code(segment)} }
        }`,
      )
      .join(' else ');

  const body = `
    let firstToken = group.x * ${tokens};
    var sums = array<vec4f, ${sums}>();
    ${input.setup}
    ${inSegment((segment) => accumulate(kernel, segment, tiling, readInput))}
    ${sumSlices(kernel, { width: tiles, slices }, 'sums', sums, `lane < ${tiles}`)}
    if (lane >= ${tiles}) { return; }
    let shrink = ${norm ? shrinkOf(norm, squares) : '1f'};
    ${inSegment((segment) => repeat('at', tokens, writeToken(kernel, segment, tokens)))}`;
  return kernel.finish(tiles * slices, body, ({ count }) =>
    serves(count) ? [Math.ceil(count / tokens), groups] : undefined,
  );
}

export const tileCount = ({ factors }: Segment): number => Math.ceil(factors[0].part.rows / 4);

const sumOf = (factor: number, tokens: number): string => `sums[${factor * tokens} + at]`;

function accumulate(kernel: ShaderWriter, { factors }: Segment, tiling: Tiling, readInput: string): string {
  const { tiles, slices, tokens } = tiling;
  const readers = factors.map(({ part }) => matrixReader(kernel, part));
  const eachFactor = (line: (factor: number) => string): string => times(readers.length, line);
  const multiply = eachFactor(
    (factor) => `${sumOf(factor, tokens)} = multiplyAdd(weights${factor}, x, ${sumOf(factor, tokens)});`,
  );
  const quad = `
    let quad = 4 * half + step;
    ${eachFactor((factor) => `let weights${factor} = ${readers[factor].quad('tile', 'chunk', 'quad', `scales${factor}`)};`)}
    ${repeat('at', tokens, readInput + multiply)}`;
  const half = `
    ${eachFactor((factor) => `let scales${factor} = ${readers[factor].scales('tile', 'chunk', 'half')};`)}
    ${repeat('step', 4, quad)}`;
  return `for (var chunk = lane / ${tiles}; chunk < ${factors[0].part.layout.chunks}; chunk += ${slices}) {
    ${repeat('half', 2, half)}
  }`;
}

function writeToken(kernel: ShaderWriter, { factors, tail }: Segment, tokens: number): string {
  const made = factors.map(({ projection: { bias, output } }, factor): [Activation, string] => [
    output,
    `(${sumOf(factor, tokens)} * shrink ${bias ? `+ ${kernel.constantQuad(bias, 'quad')}` : ''})`,
  ]);
  return `
    let token = firstToken + at;
    let quad = ${factors[0].part.firstRow / 4} + tile;
    if (token < span.count) { ${writeThrough(kernel, made, tail)} }`;
}
