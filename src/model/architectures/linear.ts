import { floatTensor, selectRows } from '../weights/derived-tensors.ts';
import { readFloats, type Tensor } from '../weights/tensor.ts';

export interface Linear {
  matrix: Tensor;
  bias?: Tensor;
}

/** The `rows` outputs that `sourceOf` picks from a fused matrix. Their list is made when it is read. */
export function partOf({ matrix, bias }: Linear, rows: number, sourceOf: (row: number) => number): Linear {
  const sources = (first: number, end: number): number[] =>
    Array.from({ length: end - first }, (_, index) => sourceOf(first + index));
  return {
    matrix: {
      ...matrix,
      rows,
      readRows: (first, end) => selectRows(matrix, sources(first, end)).readRows(0, end - first),
    },
    bias:
      bias &&
      floatTensor(bias.name, { columns: rows }, async () => {
        const whole = await readFloats(bias);
        return sources(0, rows).map((source) => whole[source]);
      }),
  };
}
