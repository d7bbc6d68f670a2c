import { rowBytes } from '../../weights/tensor-types.ts';
import { USAGE, type GpuDevice } from '../gpu-device.ts';
import type { MatrixPart } from './matrix-parts.ts';
import { BAND_ROWS, BAND_TILES, wordSources, type RowLayout } from './row-layout.ts';

const PIECE_BYTES = 8 * 2 ** 20;
/** The queue keeps a copy of what is written until the GPU has taken it. */
const MOST_QUEUED_BYTES = 64 * 2 ** 20;
const THREADS = 64;
/** A word's source may begin up to 31 bits before its row. */
const LEAD_BYTES = 4;

/** Serves every type, for `moves` says where each word's bits come from. A thread makes one word of one tile. */
const REPACK = `
struct Piece { words: u32, rowBits: u32, rows: u32, firstBand: u32 }
@group(0) @binding(0) var<uniform> piece: Piece;
@group(0) @binding(1) var<storage> moves: array<vec2u>;
@group(0) @binding(2) var<storage> file: array<u32>;
@group(0) @binding(3) var<storage, read_write> matrix: array<vec4u>;

fn bitsFrom(bit: u32) -> u32 {
  return (file[bit >> 5] >> (bit & 31)) | ((file[(bit >> 5) + 1] << 1) << (31 - (bit & 31)));
}

@compute @workgroup_size(${THREADS})
fn main(@builtin(global_invocation_id) id: vec3u) {
  let word = id.x / ${BAND_TILES};
  if (word >= piece.words) { return; }
  let rows = id.y * ${BAND_ROWS} + id.x % ${BAND_TILES} * 4 + vec4u(0, 1, 2, 3);
  let span = moves[word];
  var tile = vec4u();
  for (var index = span.x; index < span.y; index++) {
    let source = moves[index];
    let bit = rows * piece.rowBits + source.x;
    tile |= vec4u(bitsFrom(bit.x), bitsFrom(bit.y), bitsFrom(bit.z), bitsFrom(bit.w)) & vec4u(source.y);
  }
  matrix[(piece.firstBand + id.y) * piece.words * ${BAND_TILES} + id.x] = select(vec4u(), tile, rows < vec4u(piece.rows));
}`;

/** Reads each part piece by piece, and has the GPU sort its bits into the kernels' layout. */
export async function uploadMatrices(
  gpu: GpuDevice,
  buffers: ReadonlyMap<MatrixPart, GPUBuffer>,
  signal?: AbortSignal,
): Promise<void> {
  const { queue } = gpu.device;
  const watch = <Result>(work: () => Promise<Result>): Promise<Result> =>
    gpu.watch('device_unsupported', work);
  const parts = [...buffers.keys()];
  const fileBytes = Math.max(0, ...parts.map((part) => pieceRows(part) * strideOf(part)));
  const [pipeline, piece, file] = await watch(() =>
    Promise.all([
      gpu.compile(REPACK, ['uniform', 'read-only-storage', 'read-only-storage', 'storage']),
      gpu.createBuffer(16, USAGE.uniform | USAGE.copyTo),
      gpu.createBuffer(LEAD_BYTES + fileBytes + 8),
    ]),
  );
  const moveTables = new Map<string, GPUBuffer>();

  function movesFor(layout: RowLayout): GPUBuffer {
    const key = `${layout.type} ${layout.columns}`;
    let buffer = moveTables.get(key);
    if (buffer) return buffer;
    const table = moveTable(layout);
    moveTables.set(key, (buffer = gpu.createBuffer(table.byteLength)));
    queue.writeBuffer(buffer, 0, table);
    return buffer;
  }

  function repack(part: MatrixPart, matrix: GPUBuffer, row: number, bytes: Uint8Array<ArrayBuffer>): void {
    const { words } = part.layout;
    const rows = bytes.length / strideOf(part);
    queue.writeBuffer(piece, 0, Uint32Array.of(words, 8 * strideOf(part), rows, row / BAND_ROWS));
    queue.writeBuffer(file, LEAD_BYTES, inWholeWords(bytes));
    const encoder = gpu.device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    const bindings = [piece, movesFor(part.layout), file, matrix].map((buffer) => ({ buffer }));
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, gpu.bind(pipeline, bindings));
    pass.dispatchWorkgroups(Math.ceil((words * BAND_TILES) / THREADS), Math.ceil(rows / BAND_ROWS));
    pass.end();
    queue.submit([encoder.finish()]);
  }

  // Firefox answers on a timer, so answers are awaited only now and then.
  let queued: Promise<void>[] = [];
  let queuedBytes = 0;
  for (const [part, matrix] of buffers) {
    for (let row = 0; row < part.rows; row += pieceRows(part)) {
      signal?.throwIfAborted();
      const endRow = Math.min(part.rows, row + pieceRows(part));
      const bytes = await part.tensor.readRows(part.firstRow + row, part.firstRow + endRow);
      const repacked = watch(async () => repack(part, matrix, row, bytes));
      repacked.catch(() => undefined);
      queued.push(repacked);
      if ((queuedBytes += bytes.length) < MOST_QUEUED_BYTES) continue;
      await Promise.all([...queued, watch(() => queue.onSubmittedWorkDone())]);
      [queued, queuedBytes] = [[], 0];
    }
  }
  await Promise.all([...queued, watch(() => queue.onSubmittedWorkDone())]);
  for (const buffer of [piece, file, ...moveTables.values()]) buffer.destroy();
}

const strideOf = ({ tensor }: MatrixPart): number => rowBytes(tensor.type, tensor.columns);

function pieceRows(part: MatrixPart): number {
  return Math.min(part.rows, BAND_ROWS * Math.ceil(PIECE_BYTES / (BAND_ROWS * strideOf(part))));
}

/** Pairs: for each word, where its moves begin and end; and then for each move, its first bit and its mask. */
function moveTable(layout: RowLayout): Uint32Array<ArrayBuffer> {
  const sources = wordSources(layout);
  let end = sources.length;
  const spans = sources.flatMap(({ size }) => [end, (end += size)]);
  const moves = sources.flatMap((masks) => [...masks].flatMap(([bit, mask]) => [bit + 8 * LEAD_BYTES, mask]));
  return Uint32Array.from([...spans, ...moves]);
}

function inWholeWords(bytes: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  if (bytes.length % 4 === 0) return bytes;
  const padded = new Uint8Array(Math.ceil(bytes.length / 4) * 4);
  padded.set(bytes);
  return padded;
}
