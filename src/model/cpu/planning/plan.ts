import type { Activation, KvCache } from '../../program.ts';
import { SNAPSHOT_SLOTS } from '../../runner.ts';
import type { Tensor } from '../../weights/tensor.ts';
import { Bank } from './bank.ts';
import type { CpuStep } from '../kernels/kernel.ts';
import { tiledBytes } from '../tile-layout.ts';

export interface CpuPlanOptions {
  contextSize: number;
  relaxed: boolean;
  threads: number;
  /** A bank takes no further matrix or cache that would bring it past this. */
  bankBytes: number;
}

export interface Place {
  bank: Bank;
  address: number;
}

export interface PlannedStep extends CpuStep {
  bank: Bank;
  /** It runs only for the tokens whose logits are wanted. */
  isForLogits: boolean;
}

/** An activation that TypeScript writes before a pass, a token's row at a time. */
export interface HostInput {
  output: Activation;
  open(tables: TableReader): Promise<(token: number, position: number) => Float32Array>;
}

export type TableReader = (table: Tensor) => Promise<(row: number) => Float32Array>;

/** A program's steps, and where everything will lie. It holds no memory, so it also tells what a model would take. */
export class CpuPlan {
  readonly options: CpuPlanOptions;
  readonly banks = [new Bank()];
  readonly steps: PlannedStep[] = [];
  readonly sources: HostInput[] = [];
  readonly matrices: (Place & { tensor: Tensor })[] = [];
  readonly vectors: (Place & { read(): Promise<Float32Array> })[] = [];
  /** Each is followed by its snapshots. */
  readonly states: (Place & { bytes: number })[] = [];
  /** Their addresses are within a page. */
  readonly caches = new Map<KvCache, Place>();
  /** Where steps and allocations now go. */
  bank = this.banks[0];
  isForLogits = false;

  constructor(options: CpuPlanOptions) {
    this.options = options;
  }

  /** Goes to the last bank, or to a new one if that has no room. */
  makeRoom(bytes: number): void {
    const { contextSize, bankBytes } = this.options;
    if (this.banks[this.banks.length - 1].bytesFor(contextSize) + bytes > bankBytes)
      this.banks.push(new Bank());
    this.bank = this.banks[this.banks.length - 1];
  }

  emit(step: CpuStep): void {
    this.steps.push({ ...step, bank: this.bank, isForLogits: this.isForLogits });
  }

  /** Gives the address of its tiles. */
  matrix(tensor: Tensor): number {
    const address = this.bank.allocate(tiledBytes(tensor));
    this.matrices.push({ bank: this.bank, address, tensor });
    return address;
  }

  /** Gives the address of `length` floats. */
  vector(length: number, read: () => Promise<Float32Array>): number {
    const address = this.bank.allocate(4 * length);
    this.vectors.push({ bank: this.bank, address, read });
    return address;
  }

  /** Gives the address of a recurrent state. */
  state(bytes: number): number {
    const address = this.bank.allocate((1 + SNAPSHOT_SLOTS) * bytes);
    this.states.push({ bank: this.bank, address, bytes });
    return address;
  }
}
