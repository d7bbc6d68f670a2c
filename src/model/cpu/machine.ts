import { freeUnusedMemory, startThread } from '#cpu-platform';
import { withinSeconds } from '../../async/abortable.ts';
import { BankMemory } from './bank-memory.ts';
import { assemble, type RunSteps, type Variant } from './kernels/assemble.ts';
import { STEP, type CpuKernel, type CpuStep } from './kernels/kernel.ts';
import type { Bank } from './planning/bank.ts';
import type { CpuPlan } from './planning/plan.ts';
import type { RowBuffer } from './planning/schedule.ts';
import { instantiate, type Thread } from './threads/thread.ts';

const THREAD_START_SECONDS = 30;
/** Less is left to the next collection, since asking for one pauses the whole program. */
const BYTES_WORTH_FREEING = 64 * 2 ** 20;

interface OpenBank {
  index: number;
  memory: BankMemory;
  runSteps: RunSteps;
}

/** A plan's memories, its kernels, and the threads that run them. */
export class Machine {
  readonly #banks = new Map<Bank, OpenBank>();
  readonly #kernels: CpuKernel[];
  #threads: Thread[] = [];
  /** Threads start while the weights are read. */
  #starting: Promise<unknown> | undefined;

  static async open(plan: CpuPlan, kernels: CpuKernel[], variant: Variant): Promise<Machine> {
    const machine = new Machine(kernels);
    const module = await WebAssembly.compile(assemble(machine.#kernels, variant));
    for (const [index, bank] of plan.banks.entries()) {
      const memory = new BankMemory(bank, plan.options.contextSize, variant.shared);
      machine.#banks.set(bank, { index, memory, runSteps: await instantiate(module, memory.memory) });
    }
    if (variant.shared) machine.#starting = machine.#startThreads(plan.options.threads, module);
    return machine;
  }

  private constructor(kernels: CpuKernel[]) {
    this.#kernels = [...new Map(kernels.map((kernel) => [kernel.name, kernel])).values()];
  }

  memoryOf(bank: Bank): BankMemory {
    return this.#open(bank).memory;
  }

  writeRecord(bank: Bank, record: number, step: CpuStep, buffers: RowBuffer[]): void {
    const kernelIndex = this.#kernels.findIndex(({ name }) => name === step.kernel.name);
    this.memoryOf(bank).writeRecord(record, kernelIndex, step, buffers);
  }

  /** Runs one step that has no activations, in this thread. */
  runHere(bank: Bank, record: number, step: CpuStep): void {
    this.writeRecord(bank, record, step, []);
    this.memoryOf(bank).armRecord(record, step, { position: 0, firstRow: 0, tokenCount: 1 });
    this.#open(bank).runSteps(record, record + STEP.bytes);
  }

  /** Gives how many threads run the passes. */
  async started(): Promise<number> {
    await this.#starting;
    return Math.max(1, this.#threads.length);
  }

  /** Runs armed records on the threads, or in this one if there are none. */
  async run(bank: Bank, firstRecord: number, endRecord: number): Promise<void> {
    const { index, runSteps } = this.#open(bank);
    if (this.#threads.length === 0) return runSteps(firstRecord, endRecord);
    // All of them, for a late one would otherwise take tasks from records that are being armed again.
    await Promise.all(this.#threads.map((thread) => thread.follow([index, firstRecord, endRecord]))).catch(
      (failure: unknown) => {
        // The others would wait for its task for ever.
        void this.#stopThreads();
        throw failure;
      },
    );
  }

  async dispose(): Promise<void> {
    await this.#starting;
    await this.#stopThreads();
    const bytes = [...this.#banks.keys()].reduce((sum, bank) => sum + bank.bytesFor(0), 0);
    this.#banks.clear();
    if (bytes > BYTES_WORTH_FREEING) freeUnusedMemory();
  }

  /** Where a page's policy forbids threads, or their script never arrives, the model still runs. */
  async #startThreads(count: number, module: WebAssembly.Module): Promise<void> {
    const memories = [...this.#banks.values()].map(({ memory }) => memory.memory);
    try {
      while (this.#threads.length < count) this.#threads.push(startThread());
      const started = Promise.all(this.#threads.map((thread) => thread.follow({ module, memories })));
      await withinSeconds(THREAD_START_SECONDS, started, () => new Error('The threads did not start.'));
    } catch {
      void this.#stopThreads();
    }
  }

  async #stopThreads(): Promise<void> {
    await Promise.all(this.#threads.splice(0).map((thread) => thread.stop()));
  }

  #open(bank: Bank): OpenBank {
    return this.#banks.get(bank) as OpenBank;
  }
}
