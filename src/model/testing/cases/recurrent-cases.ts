import type { Activation, Curve } from '../../program.ts';
import { SNAPSHOT_SLOTS } from '../../runner.ts';
import { sketchCase, type Script, type Sketch } from './sketch.ts';

const LAST_SLOT = SNAPSHOT_SLOTS - 1;

/** Passes shorter and longer than a kernel, a slot restored twice, and a slot that outlives a fresh start. */
const SNAPSHOTS: Script = {
  contextSize: 600,
  moves: (batchSize) => [
    [0, 1],
    [1, 1],
    [2, 2],
    { save: 0 },
    [4, 3],
    [7, 4, 0],
    [11, 5, 1],
    { save: LAST_SLOT },
    [16, 7],
    { restore: 0 },
    [4, 2],
    { restore: 0 },
    [4, 1],
    { save: 0 },
    [0, 3],
    { restore: LAST_SLOT },
    [16, Math.min(batchSize, 512) + 3],
    { restore: 0 },
    [5, 2],
  ],
};

function convolve(sketch: Sketch, input: Activation, taps: number, curve: Curve) {
  const kernel = sketch.matrix('F32', input.width, taps);
  return sketch.emit({ kind: 'convolve', input, kernel, curve }, input.width);
}

function deltaRule(sketch: Sketch, input: Activation, keyHeads: number, valueHeads: number, gateSize = 1.5) {
  const headSize = input.width / (2 * keyHeads + valueHeads);
  const decay = {
    input: sketch.input(valueHeads, gateSize),
    bias: sketch.vector(valueHeads, -2, 1),
    rate: sketch.vector(valueHeads, -0.5, -0.02),
  };
  const strength = sketch.input(valueHeads, gateSize);
  return sketch.emit(
    { kind: 'deltaRule', input, keyHeads, valueHeads, headSize, epsilon: 0.1, decay, strength },
    valueHeads * headSize,
  );
}

const recurrentCase = (name: string, draw: (sketch: Sketch) => Activation) =>
  sketchCase(name, 'float', draw, SNAPSHOTS);

export const recurrentCases = [
  recurrentCase('convolves with 2 taps', (sketch) => convolve(sketch, sketch.input(5), 2, 'identity')),
  recurrentCase('convolves with 3 taps', (sketch) => convolve(sketch, sketch.input(64), 3, 'identity')),
  recurrentCase('convolves with 4 taps and a curve', (sketch) =>
    convolve(sketch, sketch.input(291), 4, 'silu'),
  ),
  recurrentCase('convolves twice, each with its own state', (sketch) =>
    convolve(sketch, convolve(sketch, sketch.input(16), 8, 'identity'), 3, 'identity'),
  ),
  ...[
    [1, 1, 16],
    [3, 3, 48],
    [2, 6, 32],
    [1, 2, 128],
  ].map(([keyHeads, valueHeads, headSize]) =>
    recurrentCase(
      `follows the delta rule with ${valueHeads} heads of ${headSize} over ${keyHeads}`,
      (sketch) =>
        deltaRule(sketch, sketch.input((2 * keyHeads + valueHeads) * headSize), keyHeads, valueHeads),
    ),
  ),
  recurrentCase('follows the delta rule with gates that overflow a careless softplus', (sketch) =>
    deltaRule(sketch, sketch.input(96), 2, 2, 100),
  ),
  recurrentCase('follows the delta rule after a convolution', (sketch) =>
    deltaRule(sketch, convolve(sketch, sketch.input(128), 4, 'silu'), 2, 4),
  ),
];
