import { expect, test } from 'vitest';
import { canRollBack, findBatchSize } from './batch-check.ts';

const trial = { logitCount: 1000, contextSize: 4096, tolerance: 0.002 };

/** Its logits depend on every cached token. `errorOf` says how far a pass corrupts the cache. */
function runnerWith(errorOf, contextSize = 4096) {
  return {
    batchSize: 64,
    passes: 0,
    length: 0,
    sum: 0,
    async run({ tokens, position }) {
      if (position === 0) this.length = this.sum = 0;
      expect(position).toBe(this.length);
      this.passes++;
      this.sum += tokens.reduce((a, b) => a + b) + errorOf(tokens.length, this.length);
      this.length += tokens.length;
      expect(this.length).toBeLessThanOrEqual(contextSize);
      return Float32Array.of(-5, this.sum % 5, 5);
    },
  };
}

test('passes a sound runner in eight passes', async () => {
  const runner = runnerWith(() => 0);
  expect(await findBatchSize(runner, trial)).toBe(64);
  expect(runner.passes).toBe(8);
});

test.each([
  ['rounding errors', () => 1e-4, 64],
  ['errors from 32 tokens', (size) => (size >= 32 ? 0.8 : 0), 16],
  ['NaN from 8 tokens', (size) => (size >= 8 ? NaN : 0), 4],
  ['errors in any batch onto a cache', (size, cached) => (size > 1 && cached > 0 ? 0.3 : 0), 1],
])('settles a runner with %s', async (_, errorOf, size) => {
  expect(await findBatchSize(runnerWith(errorOf), trial)).toBe(size);
});

test('stays within a small context', async () => {
  expect(
    await findBatchSize(
      runnerWith(() => 0, 10),
      { ...trial, contextSize: 10 },
    ),
  ).toBe(9);
});

test('refuses a runner that gives no numbers at all', async () => {
  await expect(
    findBatchSize(
      runnerWith(() => NaN),
      trial,
    ),
  ).rejects.toThrow('not numbers');
});

test.each([
  ['works', (cache, position) => cache.slice(0, position), true],
  ['silently does nothing', (cache) => cache, false],
  ['throws', () => expect.unreachable(), false],
])('judges a rollback that %s', async (_, cut, verdict) => {
  let cache = [];
  async function run({ tokens, position }) {
    cache = [...(position < cache.length ? cut(cache, position) : cache), ...tokens];
    return Float32Array.of(0, cache.length, 10);
  }
  expect(await canRollBack({ run }, trial)).toBe(verdict);
});
