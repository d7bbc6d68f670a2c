import type { TensorType } from '../../weights/tensor-types.ts';
import type { Tensor } from '../../weights/tensor.ts';
import type { Weights } from '../../weights/weights.ts';
import { Random } from '../random-tensors.ts';

/** Rows and columns, or a vector's length, by the tensor's name. */
export type Shapes = Record<string, number[] | undefined>;

/** A model without its weights. Whatever is undefined is left out. */
export interface Outline {
  architecture: string;
  /** Without the architecture's name in front. */
  settings: Record<string, string | number | boolean | number[] | boolean[] | undefined>;
  shapes: Shapes;
  /** The matrices take these in turn. Without them, all is F32. */
  types?: TensorType[];
}

/** Ranges in which each kind of vector matters to the logits. Any other vector is near 1. */
const VECTOR_RANGES: [name: RegExp, low: number, high: number][] = [
  [/\.bias$/, -1, 1],
  [/ssm_a$/, -0.5, -0.02],
  [/^rope_/, 1, 8],
  [/attn_[qk]_norm/, 0.3, 1.2],
];

export function changed(outline: Outline, { settings, shapes, types }: Partial<Outline>): Outline {
  return {
    architecture: outline.architecture,
    settings: { ...outline.settings, ...settings },
    shapes: { ...outline.shapes, ...shapes },
    types: types ?? outline.types,
  };
}

export function settingsOf({ architecture, settings }: Outline): Outline['settings'] {
  const entries = Object.entries(settings).map(([key, value]) => [`${architecture}.${key}`, value]);
  return { 'general.architecture': architecture, ...Object.fromEntries(entries) };
}

/** Each tensor is drawn from its name when it is first read, so a model of any size can be planned. */
export function randomWeights(outline: Outline): Weights {
  const { shapes, types = ['F32'] } = outline;
  const settings = settingsOf(outline);
  const tensors = new Map<string, Tensor>();
  let matrices = 0;
  for (const [name, shape] of Object.entries(shapes)) {
    if (!shape) continue;
    const [columns, rows = 1] = shape.toReversed();
    const type =
      shape.length === 1 || name.includes('conv1d') || name.includes('.conv.')
        ? 'F32'
        : types[matrices++ % types.length];
    let drawn: Tensor | undefined;
    const readRows: Tensor['readRows'] = (first, end) =>
      (drawn ??= draw(name, type, shape)).readRows(first, end);
    tensors.set(name, { name, type, rows, columns, readRows });
  }
  return { setting: (key) => settings[key], tensors };
}

function draw(name: string, type: TensorType, [rows, columns]: number[]) {
  const random = new Random(name);
  if (columns)
    return random.tensor(name, type, rows, columns, name === 'token_embd.weight' ? 0.25 : undefined);
  const [, low = 0.5, high = 1.5] = VECTOR_RANGES.find(([pattern]) => pattern.test(name)) ?? [];
  return random.vector(name, rows, low, high);
}
