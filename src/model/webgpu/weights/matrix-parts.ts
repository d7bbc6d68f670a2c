import type { Tensor } from '../../weights/tensor.ts';
import { BAND_ROWS, rowLayout, type RowLayout } from './row-layout.ts';

/** The rows of a matrix that one buffer holds. */
export interface MatrixPart {
  kind: 'matrix';
  tensor: Tensor;
  layout: RowLayout;
  firstRow: number;
  rows: number;
  bytes: number;
}

/** So that the parts in one dispatch need no more than 65,535 workgroups. */
const MOST_BANDS = 10_000;

export function matrixParts(tensor: Tensor, mostBytes: number): MatrixPart[] {
  const layout = rowLayout(tensor.type, tensor.columns);
  const bandBytes = 4 * layout.words * BAND_ROWS;
  const partRows = BAND_ROWS * Math.max(1, Math.min(MOST_BANDS, Math.floor(mostBytes / bandBytes)));
  return Array.from({ length: Math.ceil(tensor.rows / partRows) }, (_, part) => {
    const firstRow = part * partRows;
    const rows = Math.min(partRows, tensor.rows - firstRow);
    return { kind: 'matrix', tensor, layout, firstRow, rows, bytes: Math.ceil(rows / BAND_ROWS) * bandBytes };
  });
}
