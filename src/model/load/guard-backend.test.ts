import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { guardBackend } from './guard-backend.ts';

function guarded(overrides) {
  const calls = [];
  const runtime = {
    logitCount: 10,
    contextSize: 4,
    async forward(tokens) {
      calls.push(`start ${tokens}`);
      await setImmediate();
      calls.push(`end ${tokens}`);
      return new Float32Array(10);
    },
    reset: async () => void calls.push('reset'),
    dispose: async () => void calls.push('dispose'),
    ...overrides,
  };
  return { backend: guardBackend(runtime), calls };
}

test('runs calls one at a time, and none after disposal', async () => {
  const { backend, calls } = guarded();
  await Promise.all([backend.forward([1]), backend.reset(), backend.forward([2]), backend.dispose()]);
  await backend.dispose();
  await expect(backend.forward([3])).rejects.toMatchObject({ code: 'disposed' });
  expect(calls).toEqual(['start 1', 'end 1', 'reset', 'start 2', 'end 2', 'dispose']);
});

test.each([[[]], [[10]], [[-1]], [[1.5]], [[undefined]]])('keeps %j from the runtime', async (tokens) => {
  const { backend, calls } = guarded();
  await expect(backend.forward(tokens)).rejects.toMatchObject({ code: 'invalid_request' });
  expect(calls).toEqual([]);
});

test('holds the context size across rollbacks and resets', async () => {
  const { backend } = guarded({ truncate: vi.fn() });
  await backend.forward([1, 2, 3]);
  await expect(backend.forward([4, 5])).rejects.toMatchObject({ code: 'prompt_too_long' });
  expect(() => backend.truncate(4)).toThrow(RangeError);
  backend.truncate(2);
  await backend.forward([4, 5]);
  await backend.reset();
  await expect(backend.forward([1, 2, 3, 4])).resolves.toHaveLength(10);
});

test('offers no rollback where the runtime has none', () => {
  expect(guarded().backend.truncate).toBeUndefined();
});

test("types the runtime's failure and carries on", async () => {
  const forward = vi.fn().mockRejectedValueOnce('a bare string').mockResolvedValue(new Float32Array(10));
  const { backend } = guarded({ forward });
  await expect(backend.forward([1])).rejects.toMatchObject({
    code: 'inference_failed',
    message: expect.stringContaining('a bare string'),
  });
  await expect(backend.forward([1])).resolves.toHaveLength(10);
});

test('a lost GPU ends a pass that never answers, and keeps later ones from the runtime', async () => {
  const loss = new AbortController();
  const forward = vi.fn(() => new Promise(() => loss.abort('lost')));
  const backend = guardBackend({ logitCount: 10, contextSize: 4, forward }, loss.signal);
  await expect(backend.forward([1])).rejects.toBe('lost');
  await expect(backend.forward([1])).rejects.toBe('lost');
  expect(forward).toHaveBeenCalledOnce();
});
