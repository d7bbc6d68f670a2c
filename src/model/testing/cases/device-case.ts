import type { Program } from '../../program.ts';
import type { OpenRunner, Pass } from '../../runner.ts';
import { rootMeanSquare } from '../random-tensors.ts';
import { joined } from '../reference/arithmetic.ts';

/** The largest error allowed in any one number, as a part of the expected numbers' root mean square. */
export const TOLERANCES = {
  /** Float32 throughout. */
  float: 1e-4,
  /** A quantised product whose input loses nothing when each 32 columns are rounded to 8 bits. 16 lose a little. */
  blocks: 1e-3,
  /** A quantised product whose input may be so rounded. */
  roundedInput: 0.04,
  /** Keys and values may be held in 16 bits. */
  attention: 0.01,
  /** A whole model of floats against llama.cpp, where both may hold keys and values in 16 bits. */
  model: 0.01,
  /** A whole quantised model against llama.cpp, where both may round the inputs of products. */
  quantisedModel: 0.15,
};

export type Tolerances = typeof TOLERANCES;

export interface Comparison {
  actual: Float32Array;
  expected: Float32Array;
}

/** Needs neither a test runner nor Node, so that it can run in a page. */
export interface DeviceCase {
  name: string;
  tolerance: keyof Tolerances;
  run(open: OpenRunner): Promise<Comparison>;
}

/** A pass of any length, or the saving or restoring of a snapshot. */
export type CaseAction = Pass | { save: number } | { restore: number };

/** Gives every row of logits that the moves ask for. */
export async function play(
  open: OpenRunner,
  program: Program,
  contextSize: number,
  movesFor: (batchSize: number) => CaseAction[],
) {
  const runner = await open(program, { contextSize });
  const results: Float32Array[] = [];
  try {
    for (const move of movesFor(runner.batchSize)) {
      if ('save' in move) runner.snapshots?.save(move.save);
      else if ('restore' in move) runner.snapshots?.restore(move.restore);
      else for (const pass of batches(move, runner.batchSize)) results.push(await runner.run(pass));
    }
  } finally {
    await runner.dispose();
  }
  return joined(results);
}

function* batches({ tokens, position, logitRows }: Pass, batchSize: number): Generator<Pass> {
  for (let start = 0; start < tokens.length; start += batchSize) {
    const batch = tokens.slice(start, start + batchSize);
    const later = tokens.length - start - batch.length;
    const rows = Math.min(batch.length, Math.max(0, logitRows - later));
    yield { tokens: batch, position: position + start, logitRows: rows };
  }
}

/** Says what is wrong, or nothing if the outcome is within the tolerance. */
export function faultOf({ actual, expected }: Comparison, tolerance: number) {
  if (actual.length !== expected.length)
    return `${actual.length} numbers came, and ${expected.length} were due`;
  const size = rootMeanSquare(expected);
  if (!(size > 0)) return `the expected numbers have a size of ${size}, which proves nothing`;
  const errors = expected.map((value, index) => Math.abs(actual[index] - value) / size);
  const wrong = [...errors.keys()].filter((index) => !(errors[index] <= tolerance));
  if (wrong.length === 0) return undefined;
  const worst = wrong.reduce((most, index) => Math.max(most, errors[index]), 0);
  return (
    `${wrong.length} of ${expected.length} numbers are off, by up to ${worst.toPrecision(2)} where ${tolerance} ` +
    `is allowed. The first, at ${wrong[0]}, is ${actual[wrong[0]]} and should be ${expected[wrong[0]]}`
  );
}
