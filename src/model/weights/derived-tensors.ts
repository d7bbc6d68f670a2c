import { rowBytes } from './tensor-types.ts';
import type { Tensor } from './tensor.ts';

/** Rows that lie within this many of each other are fetched in one read. */
const NEAR_ROWS = 1024;

/** The tensor whose row `i` is row `rows[i]` of `source`: a part of a fused matrix, or another order. */
export function selectRows(source: Tensor, rows: readonly number[], name = source.name): Tensor {
  const { type, columns } = source;
  const stride = rowBytes(type, columns);

  async function readRows(firstRow: number, endRow: number): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = new Uint8Array((endRow - firstRow) * stride);
    for (let row = firstRow; row < endRow;) {
      const { runEnd, low, high } = nearRun(rows, row, endRow);
      const span = await source.readRows(low, high + 1);
      for (; row < runEnd; row++) {
        const start = (rows[row] - low) * stride;
        bytes.set(span.subarray(start, start + stride), (row - firstRow) * stride);
      }
    }
    return bytes;
  }
  return { name, type, rows: rows.length, columns, readRows };
}

function nearRun(
  rows: readonly number[],
  start: number,
  end: number,
): Record<'runEnd' | 'low' | 'high', number> {
  let [runEnd, low, high] = [start, rows[start], rows[start]];
  for (; runEnd < end && Math.max(high, rows[runEnd]) - Math.min(low, rows[runEnd]) < NEAR_ROWS; runEnd++) {
    low = Math.min(low, rows[runEnd]);
    high = Math.max(high, rows[runEnd]);
  }
  return { runEnd, low, high };
}

/** A small F32 tensor whose values, row after row, are computed when it is first read. */
export function floatTensor(
  name: string,
  { rows = 1, columns }: { rows?: number; columns: number },
  compute: () => ArrayLike<number> | Promise<ArrayLike<number>>,
): Tensor {
  let values: Float32Array<ArrayBuffer> | undefined;
  async function readRows(firstRow: number, endRow: number): Promise<Uint8Array<ArrayBuffer>> {
    values ??= Float32Array.from(await compute());
    return new Uint8Array(values.slice(firstRow * columns, endRow * columns).buffer);
  }
  return { name, type: 'F32', rows, columns, readRows };
}
