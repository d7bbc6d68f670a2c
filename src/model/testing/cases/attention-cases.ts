import type { Attend, Rope } from '../../program.ts';
import { tensorOf } from '../random-tensors.ts';
import { sketchCase, type Script, type Sketch } from './sketch.ts';

interface Shape {
  queryHeads?: number;
  heads?: number;
  headSize?: number;
  window?: number;
  rope?: { pairing: Rope['pairing']; pairs: number; magnitude?: number };
  hasNorms?: boolean;
  valuesAreKeys?: boolean;
  /** Of the scores. */
  spread?: number;
}

/** Crosses 32, 64 and 128, overwrites after two cuts, starts afresh, and fills a context of an odd size. */
const CUTS: Script = {
  contextSize: 141,
  moves: () => [
    [0, 1],
    [1, 2],
    [3, 3],
    [6, 4],
    [10, 5],
    [15, 7],
    [22, 9, 0],
    [31, 1],
    [32, 1],
    [33, 37],
    [30, 3],
    [33, 94, 1],
    [127, 1],
    [128, 13],
    [63, 1],
    [64, 2],
    [0, 5],
  ],
};

/** Far enough for a cache to grow and for a softmax to be taken in several parts. */
const LONG: Script = {
  contextSize: 1100,
  moves: () => [
    [0, 255, 2],
    [255, 1],
    [256, 1],
    [257, 765, 1],
    [1022, 5],
    [1027, 1],
    [300, 3],
  ],
};

function attendStep(sketch: Sketch, shape: Shape) {
  const { queryHeads = 2, heads = 1, headSize = 16, window, spread = 1.5 } = shape;
  const rope = shape.rope && ropeOf(sketch, shape.rope);
  const norm = () => (shape.hasNorms ? { gain: sketch.vector(headSize), epsilon: 0.05 } : undefined);
  const keys = sketch.input(heads * headSize);
  const values = shape.valuesAreKeys ? keys : sketch.input(heads * headSize);
  return {
    kind: 'attend' as const,
    queries: { input: sketch.input(queryHeads * headSize), norm: norm(), rope },
    store: {
      keys: { input: keys, norm: norm(), rope },
      values: { input: values, norm: shape.valuesAreKeys ? norm() : undefined },
    },
    cache: { heads, headSize },
    scale: spread / Math.sqrt(headSize),
    window,
  };
}

function ropeOf(sketch: Sketch, { pairing, pairs, magnitude = 1 }: NonNullable<Shape['rope']>): Rope {
  const frequencies = Float32Array.from({ length: pairs }, (_, pair) => 100 ** (-pair / pairs));
  return { frequencies: tensorOf(sketch.name(), 'F32', pairs, frequencies), pairing, magnitude };
}

const attend = (sketch: Sketch, step: Omit<Attend, 'output'>) => sketch.emit(step, step.queries.input.width);

const shapeCase = (name: string, shape: Shape, script = CUTS) =>
  sketchCase(`attends ${name}`, 'attention', (sketch) => attend(sketch, attendStep(sketch, shape)), script);

export const attentionCases = [
  shapeCase('with one head', { queryHeads: 1 }),
  shapeCase('with 3 heads, each its own', { queryHeads: 3, heads: 3, headSize: 32 }),
  shapeCase('with 6 heads over 2', { queryHeads: 6, heads: 2, headSize: 48 }),
  shapeCase('with 7 heads over 1', { queryHeads: 7 }),
  ...[64, 80, 96, 128, 256, 512].map((headSize) =>
    shapeCase(`with heads of ${headSize}`, {
      headSize,
      hasNorms: true,
      rope: { pairing: 'halves', pairs: headSize / 2 },
    }),
  ),
  shapeCase('with neighbours rotated', {
    heads: 2,
    headSize: 64,
    rope: { pairing: 'neighbours', pairs: 32 },
  }),
  ...(['neighbours', 'halves'] as const).map((pairing) =>
    shapeCase(`with ${pairing} rotated in a part of each head`, {
      headSize: 32,
      rope: { pairing, pairs: 6, magnitude: 1.2 },
    }),
  ),
  ...[1, 5, 32, 67, 4096].map((window) => shapeCase(`within a window of ${window}`, { window })),
  shapeCase('to normalised values that are its keys', {
    heads: 2,
    hasNorms: true,
    valuesAreKeys: true,
    rope: { pairing: 'halves', pairs: 8 },
  }),
  shapeCase('over a long context', { rope: { pairing: 'neighbours', pairs: 8 } }, LONG),
  shapeCase('within a window of a long context', { window: 270 }, LONG),

  // A head's score against itself is hundreds, and far above all others.
  sketchCase(
    'attends with scores that overflow a careless softmax',
    'attention',
    (sketch) => {
      const step = attendStep(sketch, { queryHeads: 1, headSize: 64, spread: 40 });
      return attend(sketch, { ...step, queries: step.store.keys });
    },
    CUTS,
  ),
  sketchCase(
    'attends to the cache of an earlier layer, past one of another shape',
    'attention',
    (sketch) => {
      const first = attendStep(sketch, {
        queryHeads: 4,
        heads: 2,
        window: 40,
        rope: { pairing: 'halves', pairs: 8 },
      });
      const sum = sketch.add(attend(sketch, first), attend(sketch, attendStep(sketch, { headSize: 32 })));
      const queries = { ...first.queries, input: sketch.input(64) };
      return sketch.add(sum, attend(sketch, { ...first, queries, store: undefined }));
    },
    CUTS,
  ),
];
