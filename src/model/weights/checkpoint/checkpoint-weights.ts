import { EngineError } from '../../../request/engine-error.ts';
import type { StoredFile } from '../../../hub/store/file-store.ts';
import type { JsonObject } from '../../../hub/model-folder.ts';
import { readTensorEntries, type TensorEntry } from '../../../hub/safetensors.ts';
import { floatTensor, selectRows } from '../derived-tensors.ts';
import { isFloatType, rowBytes, type FloatTypeName } from '../tensor-types.ts';
import { readFloats, storedTensor, type Tensor } from '../tensor.ts';
import type { Weights } from '../weights.ts';
import { unsupported } from './config-fields.ts';
import { readConfig, type CheckpointPlan } from './read-config.ts';
import { roundedToQ8 } from './round-to-q8.ts';
import type { PlannedTensor } from './tensor-plan.ts';

export { checkpointEndTokens } from './read-config.ts';

interface CheckpointOptions {
  /** Keeps matrices in their stored type. Otherwise they are rounded to 8-bit blocks as they are read. */
  weights?: 'exact';
}

type Entry = TensorEntry & { file: StoredFile };

const STATED_TYPES = new Map<unknown, FloatTypeName>([
  ['float32', 'F32'],
  ['float16', 'F16'],
]);

/** A checkpoint in GGUF's names and layout. Only the headers of its safetensors files are read. */
export async function checkpointWeights(
  config: JsonObject,
  files: StoredFile[],
  options: CheckpointOptions = {},
): Promise<Weights> {
  const plan = readConfig(config);
  const entries = new Map<string, Entry>();
  for (const file of files) {
    for (const [name, entry] of await readTensorEntries(file)) entries.set(name, { ...entry, file });
  }
  const tensors = plan.stored
    .filter(({ source, isOptional }) => !isOptional || entries.has(source))
    .map((planned) => converted(inCheckpoint(planned, entries.get(planned.source)), planned, options));
  return weightsOf(plan, tensors);
}

/** What a config alone implies, for judging a checkpoint before it is fetched. No tensor can be read. */
export function configWeights(config: JsonObject, options: CheckpointOptions = {}): Weights {
  const plan = readConfig(config);
  const type = STATED_TYPES.get(config.dtype ?? config.torch_dtype) ?? 'BF16';
  const readRows = (): Promise<never> => Promise.reject(new Error('A config holds no weights.'));
  const tensors = plan.stored
    .filter(({ isOptional }) => !isOptional)
    .map((planned) => converted({ ...outlineOf(planned), type, readRows }, planned, options));
  return weightsOf(plan, tensors);
}

function weightsOf({ settings, computed }: CheckpointPlan, tensors: Tensor[]): Weights {
  return {
    setting: (key) => settings.get(key),
    tensors: new Map([...tensors, ...computed].map((tensor) => [tensor.name, tensor])),
  };
}

function outlineOf({ name, shape }: PlannedTensor): Pick<Tensor, 'name' | 'rows' | 'columns'> {
  return { name, rows: shape.at(-2) ?? 1, columns: shape[shape.length - 1] };
}

function inCheckpoint(planned: PlannedTensor, entry: Entry | undefined): Tensor {
  const { source, shape } = planned;
  if (!entry) throw mismatch(`The checkpoint has no tensor ${source}`);
  const { dtype: type, file, startByte, endByte } = entry;
  if (!isFloatType(type)) throw unsupported(`${source} is of type ${type}`);
  if (String(entry.shape) !== String(shape)) {
    throw mismatch(`${source} has shape [${entry.shape}], but config.json implies [${shape}]`);
  }
  const outline = outlineOf(planned);
  const size = outline.rows * rowBytes(type, outline.columns);
  if (endByte - startByte !== size) throw mismatch(`${source} does not have ${size} bytes`);
  return storedTensor(file, { ...outline, type, startByte });
}

function converted(tensor: Tensor, planned: PlannedTensor, { weights }: CheckpointOptions): Tensor {
  const { shape, interleavedHeadSize: headSize, shift = 0 } = planned;
  const sourceOf = (index: number): number => (headSize ? beforeInterleaving(index, headSize) : index);
  if (shape.length === 1) {
    return floatTensor(tensor.name, tensor, async () =>
      (await readFloats(tensor)).map((_, index, values) => values[sourceOf(index)] + shift),
    );
  }
  const matrix = weights === 'exact' ? tensor : roundedToQ8(tensor);
  if (!headSize) return matrix;
  // The order is listed late, since a config alone may claim any number of rows.
  const order = (): number[] => Array.from({ length: matrix.rows }, (_, row) => sourceOf(row));
  return { ...matrix, readRows: (first, end) => selectRows(matrix, order()).readRows(first, end) };
}

/** Places `2i` and `2i + 1` of a head take its places `i` and `i + headSize / 2`. */
function beforeInterleaving(index: number, headSize: number): number {
  const place = index % headSize;
  return index - place + (place >> 1) + (place & 1) * (headSize / 2);
}

function mismatch(fault: string): EngineError {
  return new EngineError(
    'model_damaged',
    `${fault}. Check that config.json and the weights belong together.`,
  );
}
