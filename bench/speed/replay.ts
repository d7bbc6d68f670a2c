import { microsSince, type Case, type CaseTimes, type Outcome, type Progress } from './workload.ts';

type Mask = Uint32Array | Int32Array;

/** One engine's matcher for one constraint. */
export interface Follower {
  mask(): Mask | Promise<Mask>;
  accept(token: number): boolean;
  reset(): void;
  dispose?(): void;
}

/** Gives undefined for a constraint that the engine refuses. */
export type Compile = (testCase: Case) => Follower | undefined | Promise<Follower | undefined>;

/** Prepares a vocabulary from the text of `tokenizer.json`. */
export type Engine = (tokenizerText: string) => Compile | Promise<Compile>;

export async function replayCase(testCase: Case, compile: Compile): Promise<Outcome> {
  const start = performance.now();
  const follower = await compile(testCase);
  if (!follower) return 'refused';
  const times: CaseTimes = { firstMask: NaN, instances: [] };
  try {
    for (const tokens of testCase.instances) {
      const micros: number[] = [];
      for (const token of tokens) {
        const before = performance.now();
        const pending = follower.mask();
        const mask = pending instanceof Promise ? await pending : pending;
        // The first mask is computed once, and counts both here and as the first token's.
        if (Number.isNaN(times.firstMask)) times.firstMask = microsSince(start);
        const allowed = (mask[token >> 5] & (1 << token)) !== 0 && follower.accept(token);
        micros.push(microsSince(before));
        if (!allowed) return 'rejected';
      }
      times.instances.push(micros);
      follower.reset();
    }
    return times;
  } finally {
    follower.dispose?.();
  }
}

export async function replay(
  engine: Engine,
  tokenizerText: string,
  cases: Case[],
  report: (progress: Progress) => void | Promise<void>,
): Promise<void> {
  const start = performance.now();
  const compile = await engine(tokenizerText);
  await report({ setUp: microsSince(start) });
  for (const testCase of cases) await report({ outcome: await replayCase(testCase, compile) });
}
