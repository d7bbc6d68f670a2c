import type { Activation, Normalise, Project } from '../../program.ts';
import type { MatrixPart } from '../weights/matrix-parts.ts';
import { float, Kernel, times, type KernelOptions, type Step } from './kernel.ts';
import { matrixReader } from './matrix-reader.ts';
import { sumSlices } from './sum-slices.ts';
import { writeThrough, type Pointwise } from './tail.ts';

/** The rows that some workgroups of a dispatch work out: of one matrix, or of two that the tail joins. */
export interface Segment {
  factors: { part: MatrixPart; projection: Project['projections'][number] }[];
  tail: Pointwise[];
}

export interface Product {
  input: Activation;
  /** Of the input, on the way. Only for one token, since it costs a part of every multiplication. */
  norm?: Pick<Normalise, 'gain' | 'epsilon'>;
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
  product: Product,
  tiling: Tiling,
  serves: (count: number) => boolean,
): Step {
  const kernel = new Kernel(options);
  kernel.declare(MULTIPLY_ADD);
  const { input, norm, segments } = product;
  const { tiles, slices, tokens } = tiling;
  const mostFactors = Math.max(...segments.map(({ factors }) => factors.length));
  const sums = times(mostFactors, (factor) => times(tokens, (token) => sumOf(factor, token))).split('\n');
  if (norm) sums.push('squares');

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
    ${sums.map((sum) => `var ${sum} = vec4f();`).join('\n')}
    ${inSegment((segment) => accumulate(kernel, product, segment, tiling))}
    ${sumSlices(kernel, { width: tiles, slices }, sums, `lane < ${tiles}`)}
    if (lane >= ${tiles}) { return; }
    let shrink = ${norm ? `inverseSqrt(dot(squares, vec4f(1)) / ${input.width} + ${float(norm.epsilon)})` : '1f'};
    ${inSegment((segment) => times(tokens, (token) => writeToken(kernel, segment, token)))}`;
  return kernel.finish(tiles * slices, body, ({ count }) =>
    serves(count) ? [Math.ceil(count / tokens), groups] : undefined,
  );
}

export const tileCount = ({ factors }: Segment): number => Math.ceil(factors[0].part.rows / 4);

const sumOf = (factor: number, token: number): string => `sum${factor}For${token}`;

function accumulate(kernel: Kernel, { input, norm }: Product, { factors }: Segment, tiling: Tiling): string {
  const { tiles, slices, tokens } = tiling;
  const readers = factors.map(({ part }) => matrixReader(kernel, part));
  const eachFactor = (line: (factor: number) => string): string => times(readers.length, line);
  // For one token, memory is the limit, and unrolling lets a chunk's loads start together.
  const repeat = (name: string, count: number, code: string): string =>
    tokens === 1
      ? times(count, (index) => `{ const ${name} = ${index}u; ${code} }`)
      : `for (var ${name} = 0u; ${name} < ${count}; ${name}++) { ${code} }`;

  const multiply = (token: number): string => `{
    var x = ${kernel.quad(input, `firstToken + ${token}`, 'chunk * 8 + quad')};
    ${norm ? `squares = fma(x, x, squares); x *= ${kernel.constantQuad(norm.gain, 'chunk * 8 + quad')};` : ''}
    ${eachFactor((factor) => `${sumOf(factor, token)} = multiplyAdd(weights${factor}, x, ${sumOf(factor, token)});`)}
  }`;
  const quad = `
    let quad = 4 * half + step;
    ${eachFactor((factor) => `let weights${factor} = ${readers[factor].quad('tile', 'chunk', 'quad', `scales${factor}`)};`)}
    ${times(tokens, multiply)}`;
  const half = `
    ${eachFactor((factor) => `let scales${factor} = ${readers[factor].scales('tile', 'chunk', 'half')};`)}
    ${repeat('step', 4, quad)}`;
  return `for (var chunk = lane / ${tiles}; chunk < ${factors[0].part.layout.chunks}; chunk += ${slices}) {
    ${repeat('half', 2, half)}
  }`;
}

function writeToken(kernel: Kernel, { factors, tail }: Segment, token: number): string {
  const made = factors.map(({ projection: { bias, output } }, factor): [Activation, string] => [
    output,
    `(${sumOf(factor, token)} * shrink ${bias ? `+ ${kernel.constantQuad(bias, 'quad')}` : ''})`,
  ]);
  return `if (firstToken + ${token} < span.count) {
    let token = firstToken + ${token};
    let quad = ${factors[0].part.firstRow / 4} + tile;
    ${writeThrough(kernel, made, tail)}
  }`;
}
