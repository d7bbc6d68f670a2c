import { median } from '../../speed/statistics.ts';
import { printTable } from '../../speed/table.ts';
import { interleave, type Arena } from '../arena.ts';
import { labelOf, printComparison, type Row, type Target } from '../comparison.ts';
import type { ContenderName, ModelFile, Times, Turn } from '../contender.ts';

export type Activity = 'write' | 'read';

const TARGETS: Record<string, Record<Activity, Target>> = {
  Q4_0: { write: { limit: 1.1, aim: 0.8 }, read: { limit: 1.3, aim: 1 } },
  other: { write: { limit: 1.3, aim: 0.9 }, read: { limit: 2, aim: 1.2 } },
  plain: { write: { limit: 2 }, read: { limit: 3 } },
};

/** Lets engines compile their kernels in full, and touches every weight. */
const WARM_UP = { read: 8, write: 2 };
/** On the CPU wllama is so much slower that one short turn tells, and a model after the first gets it only on the most threads. */
const BRIEF = { read: 8, write: 2 };

export async function measureSpeed(arena: Arena, files: ModelFile[]): Promise<Record<Activity, Row[]>> {
  const { onGpu, readTokens, writtenTokens } = arena.options;
  const rows: Record<Activity, Row[]> = { write: [], read: [] };
  const gpuWork = new Map<ModelFile, Record<string, number>>();
  for (const file of files) {
    for (const threads of arena.options.threads) {
      const times = [...(await timeFile(arena, file, threads, file.model === files[0].model))];
      const rowOf = (msOf: (turn: Times) => number): Row => ({
        file,
        threads,
        turns: new Map(times.map(([name, turns]) => [name, turns.map(msOf)])),
      });
      rows.write.push(rowOf(({ writeMs }) => median(writeMs)));
      rows.read.push(rowOf(({ readMs }) => readMs));
      for (const [, [turn]] of times) if (turn.gpuWork) gpuWork.set(file, turn.gpuWork);
    }
  }

  const targetOf = (activity: Activity) => (name: ContenderName, file: ModelFile) => {
    if (onGpu) return activity === 'write' ? { limit: 1 } : undefined;
    return (TARGETS[name] ?? TARGETS[file.type] ?? TARGETS.other)[activity];
  };
  printComparison(`Writing: ms a token, ${writtenTokens} to a turn`, rows.write, onGpu, targetOf('write'));
  printComparison(`Reading: ms a token, of a prompt of ${readTokens}`, rows.read, onGpu, targetOf('read'));
  const [counts] = gpuWork.values();
  if (counts) {
    const cells = [...gpuWork].map(([file, work]) => [labelOf(file), ...Object.values(work)]);
    printTable('What Bridle asks of the GPU to write a token', ['File', ...Object.keys(counts)], cells);
  }
  return rows;
}

async function timeFile(
  arena: Arena,
  file: ModelFile,
  threads: number,
  isFirstModel: boolean,
): Promise<Map<ContenderName, Times[]>> {
  const { contenders, onGpu, all, rounds, readTokens, writtenTokens } = arena.options;
  console.error(`Timing ${labelOf(file)}, threads: ${threads}`);
  const contextSize = readTokens + writtenTokens + 64;
  const tokens = await arena.prose(file, contextSize);
  const turnOf = ({ read, write }: Record<Activity, number>): Turn => ({
    position: 0,
    prompt: tokens.slice(0, Math.min(read, readTokens)),
    written: tokens.slice(read, read + write),
  });

  const setup = { file, threads, contextSize };
  const slow = onGpu || all ? [] : contenders.filter((name) => name === 'wllama');
  const fast = contenders.filter((name) => !slow.some((other) => other === name));
  const times = await arena.withField(fast, setup, async (field) => {
    await interleave(field, turnOf(onGpu ? { ...WARM_UP, read: readTokens } : WARM_UP), 1);
    return interleave(field, turnOf({ read: readTokens, write: writtenTokens }), rounds);
  });
  if (!isFirstModel && threads < Math.max(...arena.options.threads)) return times;
  const slowTimes = await arena.withField(slow, setup, async (field) => {
    await interleave(field, turnOf({ read: 1, write: 0 }), 1);
    return interleave(field, turnOf(BRIEF), 1);
  });
  return new Map([...times, ...slowTimes]);
}
