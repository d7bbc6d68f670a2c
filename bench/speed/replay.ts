import type { Case, CaseTimes, Run } from './workload.ts';

/** One engine's matcher for one constraint. */
export interface Follower {
  mask(): Uint32Array | Int32Array;
  accept(token: number): boolean;
  reset(): void;
  dispose?(): void;
}

function replayCase(testCase: Case, compile: (testCase: Case) => Follower | undefined): CaseTimes | null {
  const start = performance.now();
  const follower = compile(testCase);
  if (!follower) return null;
  follower.mask();
  const times: CaseTimes = { firstMask: 1000 * (performance.now() - start), instances: [] };
  try {
    for (const tokens of testCase.instances) {
      const micros: number[] = [];
      for (const token of tokens) {
        const before = performance.now();
        const allowed = (follower.mask()[token >> 5] & (1 << token)) !== 0 && follower.accept(token);
        micros.push(1000 * (performance.now() - before));
        if (!allowed) return null;
      }
      times.instances.push(micros);
      follower.reset();
    }
    return times;
  } finally {
    follower.dispose?.();
  }
}

/** `setUp` prepares the vocabulary, and returns what compiles a constraint or refuses it. */
export function replay(cases: Case[], setUp: () => (testCase: Case) => Follower | undefined): Run {
  const start = performance.now();
  const compile = setUp();
  return {
    setUp: 1000 * (performance.now() - start),
    cases: cases.map((testCase) => replayCase(testCase, compile)),
  };
}
