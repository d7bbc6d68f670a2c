import type { Activation, Normalise } from '../../program.ts';
import type { ShaderWriter } from './kernel.ts';
import { shrinkOf, sumSlices } from './sum-slices.ts';
import { takeThrough, type Pointwise } from './tail.ts';

/** A whole row's norm and its tail, such as Gemma's sum of a normalised branch. */
export interface Lead {
  norm: Normalise;
  tail: Pointwise[];
}

interface ProductInput {
  setup: string;
  quad(token: string, quad: string): string;
}

/** With a `lead`, every workgroup works out one token's input for itself, and the first writes it for later steps. */
export function productInput(
  kernel: ShaderWriter,
  input: Activation,
  lead: Lead | undefined,
  lanes: number,
): ProductInput {
  if (!lead) return { setup: '', quad: (token, quad) => kernel.quad(input, token, quad) };
  const { norm, tail } = lead;
  const x = kernel.quad(norm.input, '0', 'quad');
  const normalised = `(${x} * shrink * ${kernel.constantQuad(norm.gain, 'quad')})`;
  const { code, value } = takeThrough(kernel, [[norm.output, normalised]], tail);
  kernel.declare(`fn lead(quad: u32, shrink: f32) -> vec4f { let token = 0u; ${code} return ${value}; }`);
  const eachQuad = (line: string): string =>
    `for (var quad = lane; quad < ${input.width / 4}; quad += ${lanes}) { ${line} }`;
  const setup = `
    var squares = array<vec4f, 1>();
    ${eachQuad(`squares[0] += ${x} * ${x};`)}
    ${sumSlices(kernel, { width: 1, slices: lanes }, 'squares', 1)}
    let leadShrink = ${shrinkOf(norm, 'squares[0]')};
    if (group.y == 0) { ${eachQuad(kernel.write(input, '0', 'quad', 'lead(quad, leadShrink)'))} }`;
  return { setup, quad: (_, quad) => `lead(${quad}, leadShrink)` };
}
