import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { CheckWorker } from './check-worker.ts';
import { CHECK_DEADLINE_MS, Checker } from './checker.ts';
import { checks } from './checks.ts';

const sound = { kind: 'gbnf', source: 'root ::= "a"' } as const;
const faulty = { kind: 'gbnf', source: 'root ::= missing' } as const;

function worker(overrides: Partial<CheckWorker> = {}) {
  return {
    ready: async () => {},
    check: async (constraint) => checks.check(constraint),
    terminate: vi.fn(),
    ...overrides,
  } satisfies CheckWorker;
}

const checkerOn = (...workers: CheckWorker[]) => new Checker(() => workers.shift() ?? expect.unreachable());

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('one worker serves check after check', async () => {
  const checker = checkerOn(worker());
  expect(await checker.check(sound)).toEqual([]);
  expect((await checker.check(faulty))[0].message).toContain('missing');
});

test('a runaway check is ended and explained, and the check behind it gets a new worker', async () => {
  const stuck = worker({ check: () => new Promise(() => {}) });
  const checker = checkerOn(stuck, worker());
  const [first, second] = [checker.check(sound), checker.check(sound)];
  await vi.advanceTimersByTimeAsync(CHECK_DEADLINE_MS);
  expect(await first).toMatchObject([{ severity: 'error', code: 'check_timed_out' }]);
  expect(stuck.terminate).toHaveBeenCalledOnce();
  expect(await second).toEqual([]);
});

test('a worker that is slow to load is not taken for a runaway check', async () => {
  const slow = worker({ ready: () => new Promise((resolve) => setTimeout(resolve, 3 * CHECK_DEADLINE_MS)) });
  const result = checkerOn(slow).check(sound);
  await vi.runAllTimersAsync();
  expect(await result).toEqual([]);
});

test('a worker that fails is reported and replaced', async () => {
  const checker = checkerOn(worker({ ready: () => Promise.reject(new Error('offline')) }), worker());
  expect(await checker.check(sound)).toMatchObject([
    { code: 'check_failed', message: expect.stringContaining('offline') },
  ]);
  expect(await checker.check(sound)).toEqual([]);
});
