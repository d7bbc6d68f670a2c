import { allowRelaxedSimd, canShareMemory, coreCount } from '#cpu-platform';
import type { Program } from '../program.ts';
import type { RunnerOptions } from '../runner.ts';
import { CpuRunner, type CpuProgram } from './cpu-runner.ts';
import { hasRelaxedSimd } from './kernels/assemble.ts';
import { Machine } from './machine.ts';
import { planProgram } from './planning/plan-program.ts';
import { schedule } from './planning/schedule.ts';
import { tiledBytes } from './tile-layout.ts';
import { WeightLoader } from './weight-loader.ts';

export interface CpuOptions extends RunnerOptions {
  /** One for each core, unless given. With 0, passes run in the calling thread, as in a page that is not isolated. */
  threads?: number;
  /** False runs the kernels that Safari gets. */
  relaxedSimd?: boolean;
  bankBytes?: number;
}

/** More only wait for the same memory. */
const MOST_DEFAULT_THREADS = 16;
/** A memory holds 4 GiB at most, and some browsers stop at half of that. The rest is left for activations. */
const BANK_BYTES = 1.8 * 2 ** 30;

export async function openCpuRunner(program: Program, options: CpuOptions): Promise<CpuRunner> {
  const { contextSize, signal, bankBytes = BANK_BYTES } = options;
  const threads = canShareMemory() ? (options.threads ?? Math.min(coreCount(), MOST_DEFAULT_THREADS)) : 0;
  const relaxed = options.relaxedSimd !== false && enableRelaxedSimd();
  const plan = planProgram(program, { contextSize, relaxed, bankBytes, threads: Math.max(1, threads) });
  const scheduled = schedule(plan, program.logits);
  const loader = new WeightLoader(plan, signal);
  const kernels = [...loader.kernels, ...plan.steps.map(({ kernel }) => kernel)];
  const machine = await Machine.open(plan, kernels, { relaxed, shared: threads > 0 });
  try {
    await loader.load(machine);
    const sources: CpuProgram['sources'] = [];
    for (const source of plan.sources)
      sources.push(await source.open((table) => loader.openTable(machine, table)));
    const logitCount = program.logits.width;
    return new CpuRunner({
      plan,
      schedule: scheduled,
      machine,
      sources,
      logitCount,
      threads: await machine.started(),
    });
  } catch (failure) {
    await machine.dispose();
    throw failure;
  }
}

/** With a full cache. It reads no weights. */
export function cpuMemoryBytes(program: Program, contextSize: number): number {
  const plan = planProgram(program, { contextSize, relaxed: false, bankBytes: BANK_BYTES, threads: 1 });
  schedule(plan, program.logits);
  const tables = program.body.flatMap((operation) => (operation.kind === 'embed' ? [operation.table] : []));
  return [
    ...plan.banks.map((bank) => bank.bytesFor(contextSize)),
    ...tables.filter((table) => !plan.matrices.some(({ tensor }) => tensor === table)).map(tiledBytes),
  ].reduce((sum, bytes) => sum + bytes);
}

function enableRelaxedSimd(): boolean {
  if (!hasRelaxedSimd()) allowRelaxedSimd();
  return hasRelaxedSimd();
}
