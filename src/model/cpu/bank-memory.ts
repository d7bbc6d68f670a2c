import { EngineError } from '../../request/engine-error.ts';
import { formatBytes } from '../../hub/format-bytes.ts';
import { HEADER, STEP, type CpuStep } from './kernels/kernel.ts';
import type { Bank } from './planning/bank.ts';
import type { RowBuffer } from './planning/schedule.ts';

const WASM_PAGE_BYTES = 2 ** 16;

/** Which rows of a pass a step works on. */
export interface Extent {
  position: number;
  firstRow: number;
  tokenCount: number;
}

/** The WebAssembly memory of a bank. */
export class BankMemory {
  readonly memory: WebAssembly.Memory;
  readonly #bank: Bank;
  #words: Uint32Array;

  constructor(bank: Bank, contextSize: number, shared: boolean) {
    this.#bank = bank;
    const [initial, maximum] = [0, contextSize].map((positions) => this.#wasmPagesFor(positions));
    this.memory = orOutOfMemory(
      bank.bytesFor(contextSize),
      () => new WebAssembly.Memory({ initial, maximum, shared }),
    );
    this.#words = new Uint32Array(this.memory.buffer);
    this.#words[HEADER.cacheStart / 4] = bank.cacheStart;
    this.#words[HEADER.pageBytes / 4] = bank.pageBytes;
  }

  get isDamaged(): boolean {
    return this.#words[HEADER.damage / 4] !== 0;
  }

  bytes(address: number, length: number): Uint8Array {
    return new Uint8Array(this.#words.buffer, address, length);
  }

  floats(address: number, length: number): Float32Array {
    return new Float32Array(this.#words.buffer, address, length);
  }

  /** A memory grows in place, so the cache is never copied. */
  growCache(positions: number): void {
    const missing = this.#wasmPagesFor(positions) - this.#words.byteLength / WASM_PAGE_BYTES;
    if (missing <= 0) return;
    orOutOfMemory(this.#bank.bytesFor(positions), () => this.memory.grow(missing));
    this.#words = new Uint32Array(this.memory.buffer);
  }

  /** Writes what no pass changes. */
  writeRecord(
    record: number,
    kernelIndex: number,
    { integers, floats }: CpuStep,
    buffers: RowBuffer[],
  ): void {
    const words = [...buffers.flatMap(({ address, stride }) => [address, stride]), ...integers];
    this.#words[(record + STEP.kernel) / 4] = kernelIndex;
    this.#words.set(words, (record + STEP.arguments) / 4);
    this.floats(record + STEP.arguments + 4 * words.length, floats.length).set(floats);
  }

  /** Makes a record ready to run. */
  armRecord(record: number, step: CpuStep, { position, firstRow, tokenCount }: Extent): void {
    const [words, first] = [this.#words, record / 4];
    words[first + STEP.claimed / 4] = words[first + STEP.done / 4] = words[first + STEP.sleepers / 4] = 0;
    words[first + STEP.tasks / 4] = tokenCount && step.tasksFor(tokenCount);
    words[first + STEP.position / 4] = position;
    words[first + STEP.firstRow / 4] = firstRow;
    words[first + STEP.tokenCount / 4] = tokenCount;
  }

  #wasmPagesFor(positions: number): number {
    return Math.ceil(this.#bank.bytesFor(positions) / WASM_PAGE_BYTES);
  }
}

function orOutOfMemory<T>(bytes: number, allocate: () => T): T {
  try {
    return allocate();
  } catch (cause) {
    throw new EngineError(
      'device_unsupported',
      `This device would not give the model ${formatBytes(bytes)} of memory in one piece. ` +
        'Choose a smaller model or context.',
      { cause },
    );
  }
}
