import { EngineError } from '../../errors/engine-error.ts';
import type { Backend } from '../backend.ts';

export interface BatchTrial {
  /** The batch size to try first. */
  largest: number;
  /** The difference that rounding can explain, as a share of the logits' range. */
  tolerance: number;
}

const STEP_DOWN = 4;

/**
 * Both runtimes have kernels that, on some GPUs, give wrong logits with no error when a batch is added to a
 * non-empty cache. Finds a batch size whose logits equal those of the same tokens in smaller batches.
 * That takes eight passes when the first size is sound. Leaves the cache empty.
 */
export async function findBatchSize(
  backend: Backend,
  { largest, tolerance }: BatchTrial,
  signal?: AbortSignal,
): Promise<number> {
  async function lastLogits(batches: number[][]): Promise<Float32Array> {
    let logits: Float32Array = new Float32Array();
    for (const batch of batches) {
      signal?.throwIfAborted();
      logits = await backend.forward(batch);
    }
    await backend.reset();
    return logits;
  }

  for (let size = Math.min(largest, backend.contextSize - 1); size > 1; size = Math.ceil(size / STEP_DOWN)) {
    const [first, ...rest] = probeTokens(size + 1, backend.logitCount);
    const whole = await lastLogits([[first], rest]);
    // The last token goes alone, so the comparison always involves the single-token kernels.
    const parts = [...split(rest.slice(0, -1), Math.ceil(size / STEP_DOWN)), rest.slice(-1)];
    if (agree(whole, await lastLogits([[first], ...parts]), tolerance)) return size;
  }

  if ((await lastLogits([probeTokens(1, backend.logitCount)])).every(Number.isFinite)) return 1;
  throw new EngineError(
    'inference_failed',
    "The model's logits are not numbers: its weights are damaged, or this device cannot run it. Choose another model.",
  );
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
