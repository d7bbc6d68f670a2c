const TILE = 32;

/** Works tile by tile, so that reads and writes both stay in the processor's cache. */
export function transpose(matrix: Float32Array, rows: number, columns: number): Float32Array {
  const result = new Float32Array(matrix.length);
  for (let top = 0; top < rows; top += TILE) {
    const bottom = Math.min(top + TILE, rows);
    for (let column = 0; column < columns; column++) {
      for (let row = top; row < bottom; row++) result[column * rows + row] = matrix[row * columns + column];
    }
  }
  return result;
}

export const BLOCK_SIZE = 32;
const ZERO_POINT = 128;

/** MatMulNBits' 8-bit form: each weight is `(level - 128) * scale`, with one scale to a block. */
export function quantise(matrix: Float32Array): { levels: Uint8Array; scales: Float32Array } {
  const levels = new Uint8Array(matrix.length);
  const scales = new Float32Array(matrix.length / BLOCK_SIZE);
  for (let block = 0; block < scales.length; block++) {
    const start = block * BLOCK_SIZE;
    let largest = 0;
    for (let i = start; i < start + BLOCK_SIZE; i++) largest = Math.max(largest, Math.abs(matrix[i]));
    const scale = largest / (ZERO_POINT - 1) || 1;
    scales[block] = scale;
    for (let i = start; i < start + BLOCK_SIZE; i++) levels[i] = Math.round(matrix[i] / scale) + ZERO_POINT;
  }
  return { levels, scales };
}
