import { GCProfiler, getHeapStatistics } from 'node:v8';
import { EngineError } from '../../src/request/engine-error.ts';
import { GrammarError } from '../../src/grammar/ir/diagnostic.ts';

export interface Measurement {
  /** `ok`, the code of a typed error, or a failure in capitals. */
  outcome: string;
  seconds: number;
  megabytes: number;
  /** What went wrong, if something did. */
  failure?: string;
}

export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function outcomeOf(error: unknown): Pick<Measurement, 'outcome' | 'failure'> {
  if (error instanceof GrammarError) return { outcome: error.diagnostics[0].code };
  if (error instanceof EngineError) return { outcome: error.code };
  return { outcome: 'UNTYPED', failure: error instanceof Error ? error.stack : String(error) };
}

/** CPU time of all threads, and the most heap in use before any collection. */
export async function measure(work: () => unknown): Promise<Measurement> {
  const profiler = new GCProfiler();
  profiler.start();
  const start = cpuSeconds();
  const result = await (async () => work())().then(() => ({ outcome: 'ok' }), outcomeOf);
  const seconds = cpuSeconds() - start;
  const peak = profiler
    .stop()
    .statistics.reduce(
      (most, { beforeGC }) => Math.max(most, beforeGC.heapStatistics.usedHeapSize),
      getHeapStatistics().used_heap_size,
    );
  return { ...result, seconds, megabytes: peak / 2 ** 20 };
}
