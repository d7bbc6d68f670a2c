import { BLOCK_TYPES, isFloatType, TENSOR_TYPES, type TensorType } from '../../weights/tensor-types.ts';
import { tensorOf } from '../random-tensors.ts';
import { sketchCase, VOCABULARY_SIZE, type Sketch } from './sketch.ts';

/** Small enough for every float16 scale or weight to be subnormal. */
const SUBNORMAL = 1e-5;

/**
 * Each 32 columns are whole numbers up to 127, times their own power of two. Rounding them to 8 bits changes
 * nothing, so a quantised product can be held as tightly as one of floats.
 */
function levelledInput(sketch: Sketch, width: number) {
  const { random } = sketch;
  const floats = new Float32Array(VOCABULARY_SIZE * width);
  for (let start = 0; start < floats.length; start += 32) {
    const levels = Array.from({ length: 32 }, () => random.below(255) - 127);
    levels[random.below(32)] = random.below(2) ? 127 : -127;
    const step = 2 ** (random.below(3) - 7);
    floats.set(
      levels.map((level) => level * step),
      start,
    );
  }
  return sketch.embed(tensorOf(sketch.name(), 'F32', width, floats));
}

function casesOf(type: TensorType) {
  const block = isFloatType(type) ? undefined : BLOCK_TYPES[type].columns;
  const [narrow, wide] = block ? [block, block === 32 ? 9 * 32 : 3 * 256] : [7, 291];
  const tolerance = block ? 'blocks' : 'float';
  const input = (sketch: Sketch, width: number) =>
    block ? levelledInput(sketch, width) : sketch.input(width);
  return [
    sketchCase(`embeds ${type}`, 'float', (sketch) =>
      sketch.embed(sketch.matrix(type, VOCABULARY_SIZE, wide), 1.5),
    ),
    sketchCase(`projects by ${type}, 3 × ${narrow}`, tolerance, (sketch) => {
      return sketch.project(input(sketch, narrow), { matrix: sketch.matrix(type, 3, narrow) })[0];
    }),
    sketchCase(`projects by ${type}, 77 × ${wide}, with a bias`, tolerance, (sketch) => {
      return sketch.project(input(sketch, wide), sketch.linear(type, 77, wide))[0];
    }),
    // In the shape of the last, so that a GPU compiles nothing new.
    sketchCase(`projects by ${type} whose float16s are subnormal`, tolerance, (sketch) => {
      const linear = { matrix: sketch.matrix(type, 77, wide, SUBNORMAL), bias: sketch.vector(77, 0, 0) };
      return sketch.project(input(sketch, wide), linear)[0];
    }),
    sketchCase(
      `embeds ${type} and projects by the same table`,
      block ? 'roundedInput' : 'float',
      (sketch) => {
        const table = sketch.matrix(type, VOCABULARY_SIZE, 256);
        return sketch.project(sketch.normalise(sketch.endBody(sketch.embed(table))), { matrix: table })[0];
      },
    ),
  ];
}

const MIXED: [TensorType, number][] = [
  ['Q4_K', 70],
  ['Q6_K', 21],
  ['Q5_0', 6],
  ['F16', 2],
];

export const productCases = [
  ...TENSOR_TYPES.flatMap(casesOf),
  ...MIXED.map(([chosen], index) =>
    sketchCase(`projects by four matrices at once, and gives that of ${chosen}`, 'blocks', (sketch) => {
      const linears = MIXED.map(([type, rows]) => sketch.linear(type, rows, 256));
      return sketch.project(levelledInput(sketch, 256), ...linears)[index];
    }),
  ),
  sketchCase('projects by a tall matrix in the head', 'blocks', (sketch) => {
    return sketch.project(sketch.endBody(levelledInput(sketch, 32)), sketch.linear('Q8_0', 4099, 32))[0];
  }),
  sketchCase('projects by a wide matrix', 'blocks', (sketch) => {
    return sketch.project(levelledInput(sketch, 17 * 256), sketch.linear('Q4_K', 9, 17 * 256))[0];
  }),
  sketchCase('projects an input of zeros', 'blocks', (sketch) => {
    return sketch.project(sketch.input(64, 0), sketch.linear('Q4_1', 5, 64))[0];
  }),
  sketchCase('projects an input beyond the range of float16', 'roundedInput', (sketch) => {
    return sketch.project(sketch.input(64, 1e5), { matrix: sketch.matrix('Q4_0', 12, 64) })[0];
  }),
  ...(
    [
      ['Q4_0', 'Q4_0'],
      ['Q5_K', 'Q8_0'],
      ['F32', 'BF16'],
    ] as const
  ).map(([gateType, inputType]) =>
    sketchCase(`gates a product of ${inputType} by one of ${gateType}`, 'blocks', (sketch) => {
      const linears = [sketch.linear(gateType, 45, 256), sketch.linear(inputType, 45, 256)];
      const [gate, input] = sketch.project(levelledInput(sketch, 256), ...linears);
      return sketch.emit({ kind: 'gate', curve: 'silu', gate, input }, 45);
    }),
  ),
  sketchCase('keeps a gated product that is read again', 'float', (sketch) => {
    const [input, gate] = sketch.project(
      sketch.input(40),
      sketch.linear('F32', 19, 40),
      sketch.linear('F32', 19, 40),
    );
    return sketch.add(sketch.emit({ kind: 'gate', curve: 'gelu', gate, input }, 19), gate);
  }),
];
