import { EngineError } from '../../request/engine-error.ts';
import type { StoredFile } from '../../hub/store/file-store.ts';
import { dequantise } from './dequantise.ts';
import { rowBytes, type TensorType } from './tensor-types.ts';

/** A matrix, or a vector as one row, that stays in its file until its rows are asked for. */
export interface Tensor {
  /** As in a GGUF file, such as `blk.0.attn_q.weight`. */
  readonly name: string;
  readonly type: TensorType;
  readonly rows: number;
  readonly columns: number;
  /** `spare` is as for `StoredFile.read`. */
  readRows(firstRow: number, endRow: number, spare?: ArrayBuffer): Promise<Uint8Array<ArrayBuffer>>;
}

export function storedTensor(
  file: StoredFile,
  { name, type, rows, columns, startByte }: Omit<Tensor, 'readRows'> & { startByte: number },
): Tensor {
  const stride = rowBytes(type, columns);
  async function readRows(
    firstRow: number,
    endRow: number,
    spare?: ArrayBuffer,
  ): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = await file.read(startByte + firstRow * stride, startByte + endRow * stride, spare);
    if (bytes.length === (endRow - firstRow) * stride) return bytes;
    throw new EngineError('model_damaged', `The model's file now ends within ${name}. Download it again.`);
  }
  return { name, type, rows, columns, readRows };
}

/** For small tensors. */
export async function readFloats(tensor: Tensor): Promise<Float32Array> {
  return dequantise(await tensor.readRows(0, tensor.rows), tensor.type);
}
