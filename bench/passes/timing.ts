import type { Engine, GenerateRequest } from '../../src/engine/index.ts';

const ROUNDS = 5;

export interface Timing {
  name: string;
  text: string;
  tokens: number;
  passes: number;
  medianMs: number;
}

/**
 * Times greedy requests that have one prompt, which stays in the model's cache, so the times are those of the output alone.
 * The runs take turns, so that a busy moment does not fall on one alone.
 */
export async function timeRuns(engine: Engine, runs: Record<string, GenerateRequest>): Promise<Timing[]> {
  const generate = (request: GenerateRequest): ReturnType<Engine['generate']> =>
    engine.generate({ temperature: 0, maxTokens: 128, ...request });
  await generate(Object.values(runs)[0]);
  const times = new Map<string, number[]>(Object.keys(runs).map((name) => [name, []]));
  const timings = new Map<string, Timing>();
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, sofar] of times) {
      const start = performance.now();
      const { text, usage } = await generate(runs[name]);
      sofar.push(performance.now() - start);
      const medianMs = sofar.toSorted((a, b) => a - b)[sofar.length >> 1];
      timings.set(name, { name, text, tokens: usage.outputTokens, passes: usage.forwardPasses, medianMs });
    }
  }
  return [...timings.values()];
}
