import { DEFAULT_CACHE_BYTES } from '../../../src/grammar/matcher/mask-cache.ts';
import { bundleForNode } from '../../bundle.ts';
import type { Cases } from '../cases.ts';
import type { MemoryReading } from '../probes/memory-process.ts';
import { runProbe } from '../probes/run-probe.ts';
import { printTable } from '../table.ts';

const TOKENS_PER_SCHEMA = 32;
const ROWS = 5;
/** Memory climbs and drops as the cache is evicted, so one reading a row could miss the peak. */
const READINGS_PER_ROW = 5;
const MIB = 2 ** 20;

export async function measureMemory(cases: Cases, schemaCount: number): Promise<void> {
  const readings = runProbe(
    await bundleForNode('speed/probes/memory-process.ts'),
    [schemaCount, Math.ceil(schemaCount / (ROWS * READINGS_PER_ROW))],
    cases.openings(TOKENS_PER_SCHEMA),
  ) as MemoryReading[];
  const rows: number[][] = [];
  for (let first = 0; first < readings.length; first += READINGS_PER_ROW) {
    const stretch = readings.slice(first, first + READINGS_PER_ROW);
    const last = stretch[stretch.length - 1];
    const peak = Math.max(...stretch.map(({ bytes }) => bytes));
    rows.push([last.schemaCount, last.bytes / MIB, peak / MIB, DEFAULT_CACHE_BYTES / MIB]);
  }
  printTable(
    `Heap and array buffers over the bare vocabulary, after a forced collection. Each schema is followed for up to ${TOKENS_PER_SCHEMA} tokens.`,
    ['different schemas', 'now (MiB)', `most of ${READINGS_PER_ROW} readings (MiB)`, 'cache cap (MiB)'],
    rows,
  );
}
