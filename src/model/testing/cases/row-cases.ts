import type { Curve } from '../../program.ts';
import { sketchCase } from './sketch.ts';

const CURVES: Curve[] = ['silu', 'gelu', 'sigmoid', 'identity'];

/** The operations that work along one token's row. */
export const rowCases = [
  ...[3, 64, 291, 2056].map((width) =>
    sketchCase(`normalises ${width} floats`, 'float', (sketch) => sketch.normalise(sketch.input(width, 3))),
  ),
  sketchCase('normalises each of 5 runs', 'float', (sketch) => sketch.normalise(sketch.input(240), 48)),
  sketchCase('normalises floats smaller than epsilon', 'float', (sketch) =>
    sketch.normalise(sketch.input(32, 1e-3), 32, 1e-5),
  ),
  sketchCase('normalises by a gain of F16', 'float', (sketch) => {
    const gain = sketch.matrix('F16', 1, 22, 1);
    return sketch.emit({ kind: 'normalise', input: sketch.input(22), gain, epsilon: 1e-6 }, 22);
  }),

  // Gates of hundreds overflow a careless exp or tanh.
  ...CURVES.flatMap((curve) =>
    [2, 200].map((size) =>
      sketchCase(`gates by ${curve} of about ${size}`, 'float', (sketch) =>
        sketch.emit({ kind: 'gate', curve, gate: sketch.input(75, size), input: sketch.input(75) }, 75),
      ),
    ),
  ),
  sketchCase('gates a part of a wider input', 'float', (sketch) => {
    const [gate, input] = [sketch.input(32), sketch.input(112)];
    return sketch.emit({ kind: 'gate', curve: 'gelu', gate, input, firstColumn: 48 }, 32);
  }),
  sketchCase('gates the start of a wider input by a product', 'float', (sketch) => {
    const input = sketch.input(48);
    const [gate] = sketch.project(sketch.input(24), { matrix: sketch.matrix('F32', 16, 24) });
    return sketch.emit({ kind: 'gate', curve: 'gelu', gate, input, firstColumn: 0 }, 16);
  }),
  sketchCase('gates normalised runs', 'float', (sketch) => {
    const gate = sketch.input(96);
    return sketch.emit(
      { kind: 'gate', curve: 'silu', gate, input: sketch.normalise(sketch.input(96), 32) },
      96,
    );
  }),

  sketchCase('adds', 'float', (sketch) => sketch.add(sketch.input(301), sketch.input(301), 0.22)),
  sketchCase('adds a row to itself', 'float', (sketch) => {
    const input = sketch.input(5);
    return sketch.add(input, input);
  }),
  sketchCase('keeps a normalised sum that is read again', 'float', (sketch) => {
    const first = sketch.input(70);
    const sum = sketch.add(first, sketch.input(70), 0.5);
    return sketch.add(sketch.add(sum, sketch.normalise(sum)), first, -2);
  }),
  sketchCase('normalises, adds, scales and normalises', 'float', (sketch) => {
    const sum = sketch.add(sketch.input(70), sketch.normalise(sketch.input(70, 5)));
    const scaled = sketch.emit({ kind: 'scale', input: sum, factor: sketch.vector(1, 0.2, 0.4) }, 70);
    return sketch.add(scaled, sketch.normalise(scaled));
  }),
  sketchCase('normalises in the head a sum that ends the body', 'float', (sketch) =>
    sketch.normalise(sketch.endBody(sketch.add(sketch.input(40), sketch.input(40)))),
  ),

  sketchCase('scales by a number', 'float', (sketch) =>
    sketch.emit({ kind: 'scale', input: sketch.input(33), factor: -0.125 }, 33),
  ),
  ...[10, 1e4].map((size) =>
    sketchCase(`scales and caps floats of about ${size}`, 'float', (sketch) =>
      sketch.emit({ kind: 'scale', input: sketch.endBody(sketch.input(33, size)), factor: 3, cap: 30 }, 33),
    ),
  ),
];
