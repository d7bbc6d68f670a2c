import { dequantise } from './dequantise.ts';
import type { TensorType } from './tensor-types.ts';

/** A matrix, or a vector as one row, that stays in its file until its rows are asked for. */
export interface Tensor {
  /** As in a GGUF file, such as `blk.0.attn_q.weight`. */
  readonly name: string;
  readonly type: TensorType;
  readonly rows: number;
  readonly columns: number;
  readRows(firstRow: number, endRow: number): Promise<Uint8Array<ArrayBuffer>>;
}

/** For small tensors. */
export async function readFloats(tensor: Tensor): Promise<Float32Array> {
  return dequantise(await tensor.readRows(0, tensor.rows), tensor.type);
}
