import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { CheckWorker } from './check-worker.ts';
import { CHECK_DEADLINE_MS, Checker } from './checker.ts';
import { checks, type Checks } from './checks.ts';

const sound = { kind: 'gbnf', source: 'root ::= "a"' } as const;
const CLEAN = { diagnostics: [], size: '1 rule' };
const faulty = { kind: 'gbnf', source: 'root ::= missing' } as const;

function worker(overrides: Partial<Checks> = {}) {
  const exposed = { ...checks, ...overrides };
  return {
    call: async (name, args) => Reflect.apply(exposed[name], undefined, args),
    terminate: vi.fn(),
  } satisfies CheckWorker;
}

const checkerOn = (...workers: CheckWorker[]) => new Checker(() => workers.shift() ?? expect.unreachable());

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('one worker serves check after check', async () => {
  const checker = checkerOn(worker());
  expect(await checker.check(sound)).toMatchObject(CLEAN);
  expect((await checker.check(faulty)).diagnostics[0].message).toContain('missing');
});

test('a runaway check is ended and explained, and the check behind it gets a new worker', async () => {
  const stuck = worker({ check: () => new Promise(() => {}) });
  const checker = checkerOn(stuck, worker());
  const [first, second] = [checker.check(sound), checker.check(sound)];
  await vi.advanceTimersByTimeAsync(CHECK_DEADLINE_MS);
  expect((await first).diagnostics).toMatchObject([{ severity: 'error', code: 'check_timed_out' }]);
  expect(stuck.terminate).toHaveBeenCalledOnce();
  expect(await second).toMatchObject(CLEAN);
});

test('a worker that is slow to load is not taken for a runaway check', async () => {
  const slow = worker({ ready: () => new Promise((resolve) => setTimeout(resolve, 3 * CHECK_DEADLINE_MS)) });
  const result = checkerOn(slow).check(sound);
  await vi.runAllTimersAsync();
  expect(await result).toMatchObject(CLEAN);
});

test('a worker that fails is reported and replaced', async () => {
  const checker = checkerOn(worker({ ready: () => Promise.reject(new Error('offline')) }), worker());
  expect((await checker.check(sound)).diagnostics).toMatchObject([
    { code: 'check_failed', message: expect.stringContaining('offline') },
  ]);
  expect(await checker.check(sound)).toMatchObject(CLEAN);
});

test('any call that runs away is ended, but a refusal keeps the worker', async () => {
  const stuck = worker({ toGbnf: () => new Promise(() => {}) });
  const checker = checkerOn(stuck);
  await expect(checker.call('verdicts', faulty, ['a'])).rejects.toThrow('`missing` is not defined');
  expect(stuck.terminate).not.toHaveBeenCalled();
  const ended = expect(checker.call('toGbnf', sound)).rejects.toThrow('ended after 5 seconds');
  await vi.advanceTimersByTimeAsync(CHECK_DEADLINE_MS);
  await ended;
  expect(stuck.terminate).toHaveBeenCalledOnce();
});

test('a constraint whose check ran away is given to no other call', async () => {
  const checker = checkerOn(worker({ check: () => new Promise(() => {}) }));
  void checker.check(sound);
  const refused = expect(checker.call('verdicts', sound, ['a'])).rejects.toThrow('ended after 5 seconds');
  await vi.advanceTimersByTimeAsync(CHECK_DEADLINE_MS);
  await refused;
});

test('a check goes ahead of the other calls that wait', async () => {
  const checker = checkerOn(worker());
  const order: string[] = [];
  await Promise.all([
    checker.call('verdicts', sound, []).then(() => order.push('running')),
    checker.call('verdicts', sound, []).then(() => order.push('waiting')),
    checker.check(sound).then(() => order.push('check')),
  ]);
  expect(order).toEqual(['running', 'check', 'waiting']);
});
