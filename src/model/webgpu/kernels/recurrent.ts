import type { Convolve, DeltaRule } from '../../program.ts';
import { floatTensor } from '../../weights/derived-tensors.ts';
import { readFloats } from '../../weights/tensor.ts';
import { float, ShaderWriter, times, type KernelOptions, type GpuStep } from './kernel.ts';
import { sumSlices } from './sum-slices.ts';
import { curved, writeThrough, type Pointwise } from './tail.ts';

const THREADS = 64;
/** A lane holds this many columns of four rows of a state, and a workgroup this many rows. */
const SIDE = 16;

const keptOrZero = (quad: string): string => `select(vec4f(), ${quad}, span.position > 0)`;

/** A lane takes four columns through every token. */
export function convolveStep(options: KernelOptions, operation: Convolve, tail: Pointwise[]): GpuStep {
  const { input, curve, output } = operation;
  const { name, rows: width, columns: taps } = operation.kernel;
  const byTap = floatTensor(name, { rows: taps, columns: width }, async () => {
    const floats = await readFloats(operation.kernel);
    return floats.map((_, index) => floats[(index % width) * taps + Math.floor(index / width)]);
  });
  const kernel = new ShaderWriter(options);
  const quads = Math.ceil(width / 4);
  const state = kernel.bind({ kind: 'state', bytes: 16 * quads * (taps - 1) }, 'vec4f');
  const mixed = times(taps, (tap) => `past${tap} * ${kernel.constantQuad(byTap, 'quad', tap)}`, ' + ');
  const body = `
    let quad = group.x * ${THREADS} + lane;
    if (quad >= ${quads}) { return; }
    ${times(taps - 1, (tap) => `var past${tap} = ${keptOrZero(`${state}[${tap * quads} + quad]`)};`)}
    for (var token = 0u; token < span.count; token++) {
      let past${taps - 1} = ${kernel.quad(input, 'token', 'quad')};
      ${writeThrough(kernel, [[output, curved(kernel, curve, mixed)]], tail)}
      ${times(taps - 1, (tap) => `past${tap} = past${tap + 1};`)}
    }
    ${times(taps - 1, (tap) => `${state}[${tap * quads} + quad] = past${tap};`)}`;
  return kernel.finish(THREADS, body, () => [Math.ceil(quads / THREADS)]);
}

/** The new state's product with the query follows from the old one's, so a token needs one round of sums. */
export function deltaRuleStep(options: KernelOptions, operation: DeltaRule): GpuStep {
  const { input, keyHeads, valueHeads, headSize, epsilon, decay, strength, output } = operation;
  const kernel = new ShaderWriter(options);
  const state = kernel.bind({ kind: 'state', bytes: 4 * valueHeads * headSize ** 2 }, 'vec4f');
  const [width, slices, quads] = [SIDE / 4, headSize / SIDE, headSize / 4];
  const stored = (column: number): string =>
    `${state}[(head * ${headSize} + slice * ${SIDE} + ${column}) * ${quads} + tile]`;
  const sliceOf = (head: string, quad: number): string =>
    kernel.quad(input, 'token', `(${head}) * ${quads} + slice * ${SIDE / 4} + ${quad}`);
  const floatOf = (name: string, column: number): string => `${name}${column >> 2}[${column & 3}]`;
  const productWith = (name: string): string =>
    times(SIDE, (column) => `state${column} * ${floatOf(name, column)}`, ' + ');

  const body = `
    let head = group.y;
    let tile = group.x * ${width} + lane % ${width};
    let slice = lane / ${width};
    ${times(SIDE, (column) => `var state${column} = ${keptOrZero(stored(column))};`)}
    for (var token = 0u; token < span.count; token++) {
      ${times(SIDE / 4, (quad) => `let query${quad} = ${sliceOf(`head % ${keyHeads}`, quad)};`)}
      ${times(SIDE / 4, (quad) => `let key${quad} = ${sliceOf(`${keyHeads} + head % ${keyHeads}`, quad)};`)}
      var sums = array(${productWith('key')}, ${productWith('query')},  ${times(SIDE / 4, (at) => `vec4f(dot(query${at}, query${at}), dot(key${at}, key${at}), dot(query${at}, key${at}), 0)`, ' + ')});
      ${sumSlices(kernel, { width, slices }, 'sums', 3)}
      workgroupBarrier();
      let byKey = sums[0];
      let byQuery = sums[1];
      let dots = sums[2];

      let shrink = inverseSqrt(dots.xy + ${float(epsilon)});
      let x = ${kernel.float(decay.input, 'token', 'head')} + ${kernel.constantFloat(decay.bias, 'head')};
      // A GPU's logarithm is poor near 1.
      let small = exp(-abs(x));
      let softplus = max(x, 0) + select(log(1 + small), small * (1 - small * (0.5 - small / 3)), small < 0.02);
      let kept = exp(${kernel.constantFloat(decay.rate, 'head')} * softplus);
      let value = ${kernel.quad(input, 'token', `(${2 * keyHeads} + head) * ${quads} + tile`)};
      let strength = ${curved(kernel, 'sigmoid', `vec4f(${kernel.float(strength, 'token', 'head')})`)};
      let change = strength * (value - kept * shrink.y * byKey) * shrink.y;
      ${times(SIDE, (column) => `state${column} = kept * state${column} + change * ${floatOf('key', column)};`)}
      if (slice == 0) {
        ${kernel.write(output, 'token', `head * ${quads} + tile`, `(kept * byQuery + change * dots.z) * shrink.x * ${float(headSize ** -0.5)}`)}
      }
    }
    ${times(SIDE, (column) => `${stored(column)} = state${column};`)}`;
  return kernel.finish(width * slices, body, () => [headSize / SIDE, valueHeads]);
}
