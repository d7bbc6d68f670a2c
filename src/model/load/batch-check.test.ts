import { expect, test } from 'vitest';
import { findBatchSize } from './batch-check.ts';

const trial = { largest: 64, tolerance: 0.002 };

/** Its logits depend on every cached token. `errorOf` says how far a pass corrupts the cache. */
function backendWith(errorOf, contextSize = 4096) {
  return {
    logitCount: 1000,
    contextSize,
    passes: 0,
    length: 0,
    sum: 0,
    async forward(tokens) {
      this.passes++;
      this.sum += tokens.reduce((a, b) => a + b) + errorOf(tokens.length, this.length);
      this.length += tokens.length;
      expect(this.length).toBeLessThanOrEqual(contextSize);
      return Float32Array.of(-5, this.sum % 5, 5);
    },
    async reset() {
      this.length = this.sum = 0;
    },
  };
}

test('passes a sound backend in eight passes, and leaves it empty', async () => {
  const backend = backendWith(() => 0);
  expect(await findBatchSize(backend, trial)).toBe(64);
  expect(backend).toMatchObject({ passes: 8, length: 0 });
});

test.each([
  ['rounding errors', () => 1e-4, 64],
  ['errors from 32 tokens', (size) => (size >= 32 ? 0.8 : 0), 16],
  ['NaN from 8 tokens', (size) => (size >= 8 ? NaN : 0), 4],
  ['errors in any batch onto a cache', (size, cached) => (size > 1 && cached > 0 ? 0.3 : 0), 1],
])('settles a backend with %s', async (_, errorOf, size) => {
  expect(await findBatchSize(backendWith(errorOf), trial)).toBe(size);
});

test('stays within a small context', async () => {
  expect(
    await findBatchSize(
      backendWith(() => 0, 10),
      trial,
    ),
  ).toBe(9);
});

test('refuses a backend that gives no numbers at all', async () => {
  await expect(
    findBatchSize(
      backendWith(() => NaN),
      trial,
    ),
  ).rejects.toThrow('not numbers');
});
