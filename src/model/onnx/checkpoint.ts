import { EngineError } from '../../errors/engine-error.ts';
import type { StoredFile } from '../../hub/file-store.ts';
import { readTensorEntries, type TensorEntry } from '../../hub/safetensors.ts';
import { unsupported } from './config-fields.ts';
import { BYTES_PER_FLOAT, toFloat32, type FloatType } from './floats.ts';

type Tensors = Map<string, TensorEntry & { file: StoredFile }>;

/** The tensors of one or more safetensors files, read one at a time. */
export class Checkpoint {
  readonly #tensors: Tensors;
  readonly #signal: AbortSignal | undefined;

  static async open(files: StoredFile[], signal?: AbortSignal): Promise<Checkpoint> {
    const tensors: Tensors = new Map();
    for (const file of files) {
      for (const [name, entry] of await readTensorEntries(file)) tensors.set(name, { ...entry, file });
    }
    return new Checkpoint(tensors, signal);
  }

  private constructor(tensors: Tensors, signal?: AbortSignal) {
    this.#tensors = tensors;
    this.#signal = signal;
  }

  has(name: string): boolean {
    return this.#tensors.has(name);
  }

  async read(name: string, shape: number[]): Promise<Float32Array> {
    const { bytes, type } = await this.#readBytes(name, shape);
    return toFloat32(bytes, type);
  }

  /** Looks up rows of a matrix, which stays in memory in its stored type. */
  async rowReader(name: string, rows: number, columns: number): Promise<(row: number) => Float32Array> {
    const { bytes, type } = await this.#readBytes(name, [rows, columns]);
    const rowBytes = bytes.length / rows;
    return (row) => toFloat32(bytes.subarray(row * rowBytes, (row + 1) * rowBytes), type);
  }

  async #readBytes(name: string, shape: number[]): Promise<{ bytes: Uint8Array; type: FloatType }> {
    this.#signal?.throwIfAborted();
    const tensor = this.#tensors.get(name);
    if (!tensor) throw mismatch(`The checkpoint has no tensor ${name}`);
    if (!Object.hasOwn(BYTES_PER_FLOAT, tensor.dtype))
      throw unsupported(`${name} is of type ${tensor.dtype}`);
    if (String(tensor.shape) !== String(shape)) {
      throw mismatch(`${name} has shape [${tensor.shape}], but config.json implies [${shape}]`);
    }
    const type = tensor.dtype as FloatType;
    const size = shape.reduce((product, length) => product * length, BYTES_PER_FLOAT[type]);
    if (tensor.endByte - tensor.startByte !== size) throw mismatch(`${name} does not have ${size} bytes`);
    return { bytes: await tensor.file.read(tensor.startByte, tensor.endByte), type };
  }
}

function mismatch(fault: string): EngineError {
  return new EngineError(
    'model_damaged',
    `${fault}. Check that config.json and the weights belong together.`,
  );
}
