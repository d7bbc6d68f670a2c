import type { Runner } from '../runner.ts';

export const SPEED_CONTEXT = 256;
const PROMPT_TOKENS = 32;
const MOST_PASSES = 7;
/** Each measurement ends with the pass that goes past this. */
const BUDGET_MS = 1000;

/** Opens a runner, and says in words how fast it writes and reads. */
export async function timeRunner(open: () => Promise<Runner>): Promise<string> {
  const runner = await open();
  try {
    const writeMs = await msPerToken(runner, 1);
    const writing = `writes a token in ${writeMs.toFixed(1)} ms`;
    if (writeMs * PROMPT_TOKENS > 4 * BUDGET_MS) return `${writing}; too slow to try a prompt`;
    const readMs = await msPerToken(runner, Math.min(PROMPT_TOKENS, runner.batchSize));
    return `${writing}, and reads one in ${readMs.toFixed(2)} ms`;
  } finally {
    await runner.dispose();
  }
}

/** The median over passes of `count` tokens, after one that compiles and warms up. */
async function msPerToken(runner: Runner, count: number): Promise<number> {
  const tokens = Array.from({ length: count }, (_, index) => 100 + index);
  await runner.run({ tokens, position: 0, logitRows: 1 });
  const times: number[] = [];
  const end = performance.now() + BUDGET_MS;
  do {
    const start = performance.now();
    await runner.run({ tokens, position: (times.length + 1) * count, logitRows: 1 });
    times.push(performance.now() - start);
  } while (times.length < MOST_PASSES && performance.now() < end);
  return times.sort((a, b) => a - b)[times.length >> 1] / count;
}
