import type { Pass, Runner } from '../runner.ts';
import { STEP } from './kernels/kernel.ts';
import type { Machine } from './machine.ts';
import type { CpuPlan } from './planning/plan.ts';
import { BATCH_SIZE, type RowBuffer, type Schedule } from './planning/schedule.ts';

export interface CpuProgram {
  plan: CpuPlan;
  schedule: Schedule;
  machine: Machine;
  /** One for each of the plan's sources. */
  sources: ((token: number, position: number) => Float32Array)[];
  logitCount: number;
  threads: number;
}

export class CpuRunner implements Runner {
  readonly batchSize = BATCH_SIZE;
  /** Measured on SmolLM2-360M: a pass of 8 tokens takes about five times as long as a pass of one. */
  readonly rowCost = 0.6;
  readonly snapshots: Runner['snapshots'];
  /** How many run a pass. */
  readonly threads: number;
  readonly #program: CpuProgram;

  constructor(program: CpuProgram) {
    this.#program = program;
    this.threads = program.threads;
    for (const { bank, steps, firstRecord } of program.schedule.stages) {
      steps.forEach((step, index) =>
        program.machine.writeRecord(bank, firstRecord + index * STEP.bytes, step, step.buffers),
      );
    }
    if (program.plan.states.length === 0) return;
    this.snapshots = {
      save: (slot) => this.#eachState((copies) => copies(1 + slot).set(copies(0))),
      restore: (slot) => this.#eachState((copies) => copies(0).set(copies(1 + slot))),
    };
  }

  async run({ tokens, position, logitRows }: Pass): Promise<Float32Array> {
    const { plan, schedule, machine, sources, logitCount } = this.#program;
    for (const bank of plan.banks) machine.memoryOf(bank).growCache(position + tokens.length);
    if (position === 0) this.#eachState((copies) => copies(0).fill(0));
    sources.forEach((rowFor, source) => {
      tokens.forEach((token, row) =>
        this.#rows(schedule.sources[source], row).set(rowFor(token, position + row)),
      );
    });

    const whole = { position, firstRow: 0, tokenCount: tokens.length };
    const firstRow = tokens.length - logitRows;
    const wanted = { position: position + firstRow, firstRow, tokenCount: logitRows };
    for (const { bank, copies, steps, firstRecord } of schedule.stages) {
      for (const { from, to } of copies)
        this.#rows(to, 0, tokens.length).set(this.#rows(from, 0, tokens.length));
      const memory = machine.memoryOf(bank);
      steps.forEach((step, index) =>
        memory.armRecord(firstRecord + index * STEP.bytes, step, step.isForLogits ? wanted : whole),
      );
      await machine.run(bank, firstRecord, firstRecord + steps.length * STEP.bytes);
    }

    const logits = new Float32Array(logitRows * logitCount);
    for (let row = 0; row < logitRows; row++) {
      logits.set(
        this.#rows(schedule.logits, wanted.firstRow + row).subarray(0, logitCount),
        row * logitCount,
      );
    }
    return logits;
  }

  dispose(): Promise<void> {
    // A table's reader holds its rows.
    this.#program.sources.length = 0;
    return this.#program.machine.dispose();
  }

  #rows({ bank, address, stride }: RowBuffer, firstRow: number, count = 1): Float32Array {
    return this.#program.machine.memoryOf(bank).floats(address + firstRow * stride, (count * stride) / 4);
  }

  /** Copy 0 is the state itself, and the others are its snapshots. */
  #eachState(change: (copies: (copy: number) => Uint8Array) => void): void {
    const { plan, machine } = this.#program;
    for (const { bank, address, bytes } of plan.states) {
      change((copy) => machine.memoryOf(bank).bytes(address + copy * bytes, bytes));
    }
  }
}
