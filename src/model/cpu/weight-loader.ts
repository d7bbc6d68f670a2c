import { EngineError } from '../../request/engine-error.ts';
import { dequantise } from '../weights/dequantise.ts';
import { rowBytes } from '../weights/tensor-types.ts';
import type { Tensor } from '../weights/tensor.ts';
import type { Machine } from './machine.ts';
import { STEP, type CpuKernel } from './kernels/kernel.ts';
import { tileKernel } from './kernels/tile.ts';
import { roundUp, type Bank } from './planning/bank.ts';
import type { Place, CpuPlan } from './planning/plan.ts';
import { blocksInRow, TILE_ROWS, tiledRowBytes, tileLayoutOf, untile } from './tile-layout.ts';

/** Small enough to stay in the processor's cache between being read and being tiled. */
const CHUNK_BYTES = 2 ** 19;
const READS_AT_ONCE = 4;

const chunkRowsOf = (tensor: Tensor): number => roundUp(CHUNK_BYTES / tiledRowBytes(tensor), TILE_ROWS);

/** Brings a plan's tensors from their files, a chunk at a time, so that no second copy of the model is held. */
export class WeightLoader {
  readonly kernels: CpuKernel[];
  readonly #plan: CpuPlan;
  /** In each bank, a record and then room for a chunk. */
  readonly #staging: Map<Bank, number>;
  readonly #chunkBytes: number;
  readonly #signal: AbortSignal | undefined;

  constructor(plan: CpuPlan, signal?: AbortSignal) {
    this.#plan = plan;
    this.#signal = signal;
    const tensors = plan.matrices.map(({ tensor }) => tensor);
    this.#chunkBytes = Math.max(0, ...tensors.map((tensor) => chunkRowsOf(tensor) * tiledRowBytes(tensor)));
    this.#staging = new Map(plan.banks.map((bank) => [bank, bank.allocate(STEP.bytes + this.#chunkBytes)]));
    const types = new Set(tensors.map(({ type }) => type));
    this.kernels = [...types].map((type) => tileKernel(type)({ rows: 0, blocks: 0, tiles: 0 }).kernel);
  }

  async load(machine: Machine): Promise<void> {
    const vectors = this.#plan.vectors.map(({ bank, address, read }) => async () => {
      const values = await read();
      machine.memoryOf(bank).floats(address, values.length).set(values);
    });
    // A buffer for each chunk would add 25 MB that the process keeps.
    const spares = Array.from({ length: READS_AT_ONCE }, () => new ArrayBuffer(this.#chunkBytes));
    const chunks = this.#plan.matrices.flatMap(({ tensor, ...place }) =>
      chunksOf(tensor).map(([first, end]) => async (reader: number) => {
        this.#tile(machine, tensor, place, first, await tensor.readRows(first, end, spares[reader]));
      }),
    );
    await this.#doAll([...vectors, ...chunks]);
  }

  /** A table that is also a matrix is read from its tiles. */
  async openTable(machine: Machine, table: Tensor): Promise<(row: number) => Float32Array> {
    const { type, columns } = table;
    const tiled = this.#plan.matrices.find(({ tensor }) => tensor === table);
    if (tiled) {
      const [layout, tileBytes] = [tileLayoutOf(type), TILE_ROWS * tiledRowBytes(table)];
      return (row) => {
        const address = tiled.address + Math.floor(row / TILE_ROWS) * tileBytes;
        const tile = new DataView(machine.memoryOf(tiled.bank).memory.buffer, address, tileBytes);
        return dequantise(untile(tile, row % TILE_ROWS, layout), type).subarray(0, columns);
      };
    }
    const chunks: Uint8Array[] = [];
    await this.#doAll(
      chunksOf(table).map(([first, end], index) => async () => {
        chunks[index] = await table.readRows(first, end);
      }),
    );
    const [chunkRows, stride] = [chunkRowsOf(table), rowBytes(type, columns)];
    return (row) => {
      const start = (row % chunkRows) * stride;
      return dequantise(chunks[Math.floor(row / chunkRows)].subarray(start, start + stride), type);
    };
  }

  #tile(
    machine: Machine,
    tensor: Tensor,
    { bank, address }: Place,
    firstRow: number,
    bytes: Uint8Array,
  ): void {
    const [stride, blocks] = [rowBytes(tensor.type, tensor.columns), blocksInRow(tensor)];
    const paddedStride = blocks * tileLayoutOf(tensor.type).fileBytes;
    const tileCount = Math.ceil(bytes.length / stride / TILE_ROWS);
    const record = this.#staging.get(bank) as number;
    const memory = machine.memoryOf(bank);
    const rows = memory.bytes(record + STEP.bytes, tileCount * TILE_ROWS * paddedStride);
    if (bytes.length === rows.length) rows.set(bytes);
    else {
      rows.fill(0);
      for (let row = 0; row * stride < bytes.length; row++) {
        rows.set(bytes.subarray(row * stride, (row + 1) * stride), row * paddedStride);
      }
    }
    const given = { rows: rows.byteOffset, blocks, tiles: address + firstRow * tiledRowBytes(tensor) };
    machine.runHere(
      bank,
      record,
      tileKernel(tensor.type)(given, () => tileCount),
    );
    if (memory.isDamaged) {
      throw new EngineError(
        'model_damaged',
        `The model's tensor ${tensor.name} holds a number that is not finite. Download the model again.`,
      );
    }
  }

  async #doAll(jobs: ((reader: number) => Promise<void>)[]): Promise<void> {
    const waiting = jobs.toReversed();
    const work = async (_: unknown, reader: number): Promise<void> => {
      for (let job = waiting.pop(); job; job = waiting.pop()) {
        this.#signal?.throwIfAborted();
        await job(reader);
      }
    };
    await Promise.all(Array.from({ length: READS_AT_ONCE }, work)).finally(() => (waiting.length = 0));
  }
}

function chunksOf(tensor: Tensor): [firstRow: number, endRow: number][] {
  const rows = chunkRowsOf(tensor);
  return Array.from({ length: Math.ceil(tensor.rows / rows) }, (_, chunk) => [
    chunk * rows,
    Math.min(tensor.rows, (chunk + 1) * rows),
  ]);
}
