import fc from 'fast-check';
import { expect, test } from 'vitest';

interface Fuzzer<Input> {
  inputs: fc.Arbitrary<Input>;
  /** Unless FUZZ_RUNS says otherwise. */
  runs: number;
  /** Asserts, and says how the input fared. */
  check(input: Input): FuzzOutcome | Promise<FuzzOutcome>;
}

export type FuzzOutcome = 'read' | 'refused';

/** A fuzzer whose inputs are nearly all read, or nearly all refused, tests little. */
const LEAST_SHARE = 0.05;

/** A seeded test. In a long run it prints its counts. */
export function fuzz<Input>(name: string, { inputs, runs, check }: Fuzzer<Input>) {
  const { FUZZ_RUNS, FUZZ_SEED = 1 } = process.env;
  const numRuns = Number(FUZZ_RUNS ?? runs);
  test(name, { timeout: 120_000 + 200 * numRuns }, async () => {
    const counts = { read: 0, refused: 0 };
    await fc.assert(
      fc.asyncProperty(inputs, async (input) => void counts[await check(input)]++),
      { numRuns, seed: Number(FUZZ_SEED) },
    );
    if (FUZZ_RUNS) process.stdout.write(`${name}: ${counts.read} read, ${counts.refused} refused\n`);
    expect(Math.min(counts.read, counts.refused), JSON.stringify(counts)).toBeGreaterThan(
      LEAST_SHARE * numRuns,
    );
  });
}
