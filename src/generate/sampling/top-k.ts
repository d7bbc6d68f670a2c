import { EngineError } from '../../request/engine-error.ts';

/**
 * Writes the ids of the `k` highest allowed logits into `ids`, in no useful order, and returns how many
 * there are. Lower ids win ties, and a logit of -Infinity is never taken.
 *
 * Once `ids` holds `k` tokens it is a heap with the worst at its root, and that token's logit is the
 * threshold to beat. Nearly every other token then costs one comparison.
 */
export function selectTopK(logits: Float32Array, mask: Uint32Array, k: number, ids: Int32Array): number {
  let count = 0;
  let threshold = -Infinity;
  for (let wordIndex = 0; wordIndex < mask.length; wordIndex++) {
    let bits = mask[wordIndex] | 0;
    if (bits === 0) continue;
    const firstId = wordIndex << 5;
    if (isDense(bits) && firstId + 32 <= logits.length) bits &= contenders(logits, firstId, threshold);
    for (; bits !== 0; bits &= bits - 1) {
      const id = firstId + 31 - Math.clz32(bits & -bits);
      const logit = logits[id];
      // NaN fails the comparison, so finding it costs the common path nothing.
      if (logit <= threshold) continue;
      if (!(logit < Infinity)) throw brokenLogit(id, logit);
      if (count < k) {
        ids[count++] = id;
        if (count < k) continue;
        for (let parent = (k >> 1) - 1; parent > 0; parent--) siftDown(logits, ids, k, parent);
      } else {
        ids[0] = id;
      }
      siftDown(logits, ids, k, 0);
      threshold = logits[ids[0]];
    }
  }
  return count;
}

/** A cheap guess at whether most of a word's bits are set: it has a run of four. */
function isDense(bits: number): boolean {
  const pairs = bits & (bits >>> 1);
  return (pairs & (pairs >>> 2)) !== 0;
}

/**
 * A word with the bits cleared for each group of eight logits in which none beats the threshold.
 * Unrolled, this takes a default step over 128k logits from about 350 µs to about 150.
 */
function contenders(logits: Float32Array, firstId: number, threshold: number): number {
  let bits = 0;
  for (let offset = 0; offset < 32; offset += 8) {
    const id = firstId + offset;
    const allLose =
      logits[id] <= threshold &&
      logits[id + 1] <= threshold &&
      logits[id + 2] <= threshold &&
      logits[id + 3] <= threshold &&
      logits[id + 4] <= threshold &&
      logits[id + 5] <= threshold &&
      logits[id + 6] <= threshold &&
      logits[id + 7] <= threshold;
    if (!allLose) bits |= 0xff << offset;
  }
  return bits;
}

function siftDown(logits: Float32Array, heap: Int32Array, size: number, start: number): void {
  const id = heap[start];
  let hole = start;
  for (let child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
    if (child + 1 < size && isWorse(logits, heap[child + 1], heap[child])) child++;
    if (!isWorse(logits, heap[child], id)) break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = id;
}

function isWorse(logits: Float32Array, a: number, b: number): boolean {
  return logits[a] < logits[b] || (logits[a] === logits[b] && a > b);
}

function brokenLogit(id: number, logit: number): EngineError {
  return new EngineError(
    'inference_failed',
    `The model gave token ${id} a logit of ${logit}. Its weights may be damaged, or may overflow on this device. Delete the stored model and download it again, or choose another.`,
  );
}
