import { EngineError } from '../../request/engine-error.ts';
import type { Runner } from '../runner.ts';
import type { SequenceLimits } from '../sequence.ts';

export interface Trial extends SequenceLimits {
  /** The difference that rounding can explain, as a share of the logits' range. */
  tolerance: number;
  signal?: AbortSignal;
}

const STEP_DOWN = 4;

/**
 * web-llm has kernels that, on some GPUs, give wrong logits with no error when a batch is added to a
 * non-empty cache. Finds a batch size whose logits equal those of the same tokens in smaller batches.
 * That takes eight passes when the first size is sound.
 */
export async function findBatchSize(runner: Runner, trial: Trial): Promise<number> {
  const { logitCount, contextSize, tolerance, signal } = trial;

  async function lastLogits(batches: number[][]): Promise<Float32Array> {
    let logits: Float32Array = new Float32Array();
    let position = 0;
    for (const tokens of batches) {
      signal?.throwIfAborted();
      logits = await runner.run({ tokens, position, logitRows: 1 });
      position += tokens.length;
    }
    return logits;
  }

  for (let size = Math.min(runner.batchSize, contextSize - 1); size > 1; size = Math.ceil(size / STEP_DOWN)) {
    const [first, ...rest] = probeTokens(size + 1, logitCount);
    const whole = await lastLogits([[first], rest]);
    // The last token goes alone, so the comparison always involves the single-token kernels.
    const parts = [...split(rest.slice(0, -1), Math.ceil(size / STEP_DOWN)), rest.slice(-1)];
    if (agree(whole, await lastLogits([[first], ...parts]), tolerance)) return size;
  }

  if ((await lastLogits([probeTokens(1, logitCount)])).every(Number.isFinite)) return 1;
  throw new EngineError(
    'inference_failed',
    "The model's logits are not numbers: its weights are damaged, or this device cannot run it. Choose another model.",
  );
}

/** The rollback is no public part of web-llm, so it is used only where it is seen to work. */
export async function canRollBack(runner: Runner, { logitCount, tolerance }: Trial): Promise<boolean> {
  const [first, second, other] = probeTokens(3, logitCount);
  const read = (token: number, position: number): Promise<Float32Array> =>
    runner.run({ tokens: [token], position, logitRows: 1 });
  await read(first, 0);
  const expected = await read(second, 1);
  try {
    await read(other, 1);
    return agree(await read(second, 1), expected, tolerance);
  } catch {
    return false;
  }
}

/** Varied ids from the lower half of the vocabulary, clear of padding and of untrained reserved tokens. */
function probeTokens(count: number, logitCount: number): number[] {
  const range = Math.min(Math.ceil(logitCount / 2), 8000);
  return Array.from({ length: count }, (_, index) => (1009 + index * 7919) % range);
}

function split(tokens: number[], size: number): number[][] {
  const count = Math.ceil(tokens.length / size);
  return Array.from({ length: count }, (_, index) => tokens.slice(index * size, (index + 1) * size));
}

function agree(logits: Float32Array, reference: Float32Array, tolerance: number): boolean {
  const range = reference.reduce((a, b) => Math.max(a, b)) - reference.reduce((a, b) => Math.min(a, b));
  return (
    Number.isFinite(range) &&
    logits.every((logit, id) => Math.abs(logit - reference[id]) <= tolerance * range)
  );
}
