import { EngineError } from '../../../request/engine-error.ts';
import type { Embed, Normalise } from '../../program.ts';
import type { MatrixPart } from '../weights/matrix-parts.ts';
import { float, ShaderWriter, times, type KernelOptions, type GpuStep } from './kernel.ts';
import { matrixReader } from './matrix-reader.ts';
import { shrinkOf, sumSlices } from './sum-slices.ts';
import { writeThrough, type Pointwise } from './tail.ts';

const THREADS = 64;
const MOST_THREADS = 256;

/** Runs `code` once for each `quad` of each `token`. */
function quadStep(kernel: ShaderWriter, width: number, code: string): GpuStep {
  const quads = Math.ceil(width / 4);
  const body = `
    let token = group.y;
    let quad = group.x * ${THREADS} + lane;
    if (quad >= ${quads}) { return; }
    ${code}`;
  return kernel.finish(THREADS, body, ({ count }) => [Math.ceil(quads / THREADS), count]);
}

/** Serves the tokens whose rows are in this part of the table. */
export function embedStep(options: KernelOptions, { scale, output }: Embed, part: MatrixPart): GpuStep {
  const kernel = new ShaderWriter(options);
  const reader = matrixReader(kernel, part);
  const code = `
    let row = span.tokens[token / 4][token % 4] - ${part.firstRow};
    if (row >= ${part.rows}) { return; }
    let scales = ${reader.scales('row / 4', 'quad / 8', 'quad / 4 % 2')};
    let weights = ${reader.quad('row / 4', 'quad / 8', 'quad % 8', 'scales')};
    let own = vec4f(${times(4, (column) => `weights[${column}][row % 4]`, ', ')});
    ${kernel.write(output, 'token', 'quad', `own * ${float(scale)}`)}`;
  return quadStep(kernel, output.width, code);
}

export function pointwiseStep(options: KernelOptions, operations: Pointwise[]): GpuStep {
  const kernel = new ShaderWriter(options);
  return quadStep(kernel, operations[0].output.width, writeThrough(kernel, [], operations));
}

/** A workgroup takes one run of one token. */
export function normaliseStep(options: KernelOptions, operation: Normalise, tail: Pointwise[]): GpuStep {
  const { input, gain, output } = operation;
  const runs = input.width / gain.columns;
  if (runs > 1 && gain.columns % 4) {
    throw new EngineError(
      'device_unsupported',
      `On a GPU, the size of ${gain.name} must be a multiple of 4.`,
    );
  }
  const kernel = new ShaderWriter(options);
  const quads = Math.ceil(gain.columns / 4);
  const threads = Math.min(MOST_THREADS, 2 ** Math.ceil(Math.log2(quads)));
  const eachQuad = (code: string): string => `
    for (var inRun = lane; inRun < ${quads}; inRun += ${threads}) {
      let quad = group.x * ${quads} + inRun;
      let x = ${kernel.quad(input, 'token', 'quad')};
      ${code}
    }`;
  const body = `
    let token = group.y;
    var squares = array<vec4f, 1>();
    ${eachQuad('squares[0] += x * x;')}
    ${sumSlices(kernel, { width: 1, slices: threads }, 'squares', 1)}
    let shrink = ${shrinkOf(operation, 'squares[0]')};
    ${eachQuad(writeThrough(kernel, [[output, `(x * shrink * ${kernel.constantQuad(gain, 'inRun')})`]], tail))}`;
  return kernel.finish(threads, body, ({ count }) => [runs, count]);
}
