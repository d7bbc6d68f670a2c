import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { SNAPSHOT_SLOTS } from './runner.ts';
import { Sequence } from './sequence.ts';

const LIMITS = { logitCount: 10, contextSize: 400 };
const KINDS = ['attention', 'recurrent', 'append-only'];

/** A row that depends on every token so far, and on their order. */
const logitsAfter = (tokens) =>
  new Float32Array(10).fill(tokens.reduce((hash, token) => (hash * 31 + token + 1) % 1_000_003, 0));
const logitsOfEach = (prefix, tokens) =>
  tokens.map((_, index) => logitsAfter([...prefix, ...tokens.slice(0, index + 1)]));
const repeat = (token, count) => Array(count).fill(token);

/** Only attention goes back by position: the other kinds go on from whatever state they hold. */
function fakeRunner(kind = 'attention') {
  let state = [];
  const slots = Array(SNAPSHOT_SLOTS).fill();
  Object.seal(slots);
  const runner = {
    batchSize: 4,
    passes: [],
    isAppendOnly: kind === 'append-only',
    snapshots:
      kind === 'recurrent'
        ? { save: (slot) => (slots[slot] = state), restore: (slot) => (state = slots[slot]) }
        : undefined,
    async run({ tokens, position, logitRows }) {
      runner.passes.push({ tokens, position, logitRows });
      const prefix = kind === 'attention' || position === 0 ? state.slice(0, position) : state;
      state = [...prefix, ...tokens];
      const rows = logitsOfEach(prefix, tokens).slice(tokens.length - logitRows);
      return Float32Array.from(rows.flatMap((row) => [...row]));
    },
    dispose: vi.fn(async () => {}),
  };
  return runner;
}

test.each(KINDS)('any calls give the logits of a fresh read, on a runner that is %s', async (kind) => {
  const tokens = fc.array(fc.nat(1), { minLength: 1, maxLength: 24, size: 'max' });
  const call = fc.tuple(fc.constantFrom('append', 'each', 'try', 'cut', 'prompt'), tokens, tokens, fc.nat());
  const property = fc.asyncProperty(fc.array(call, { maxLength: 16, size: 'max' }), async (calls) => {
    const sequence = new Sequence(fakeRunner(kind), LIMITS);
    let held = [];
    for (const [name, some, others, number] of calls) {
      if (name === 'cut' || name === 'prompt') held = held.slice(0, number % (held.length + 1));
      if (name === 'cut') sequence.cutBack(held.length);
      else if (name === 'try') {
        const expected = [logitsOfEach(held, some), logitsOfEach(held, others)];
        expect(await sequence.tryEach([some, others])).toEqual(expected);
      } else {
        const expected = logitsOfEach(held, some);
        held = [...held, ...some];
        if (name === 'prompt') sequence.keepPrefixOf(held);
        if (name === 'each') expect(await sequence.appendEach(some)).toEqual(expected);
        else expect(await sequence.append(held.slice(sequence.length))).toEqual(expected.at(-1));
      }
      expect(sequence.length).toBe(held.length);
    }
  });
  await fc.assert(property, { numRuns: 60, seed: 1 });
});

test('asks for no logits from the batches before the last', async () => {
  const runner = fakeRunner();
  await new Sequence(runner, LIMITS).append(repeat(1, 10));
  expect(runner.passes).toMatchObject([
    { position: 0, logitRows: 0 },
    { position: 4, logitRows: 0 },
    { position: 8, logitRows: 1, tokens: [1, 1] },
  ]);
});

test('an abort comes between batches, and keeps those that were read', async () => {
  const runner = fakeRunner();
  const sequence = new Sequence(runner, LIMITS);
  const controller = new AbortController();
  const { run } = runner;
  runner.run = (pass) => (pass.position === 4 && controller.abort('enough'), run(pass));
  await expect(sequence.append(repeat(1, 20), controller.signal)).rejects.toBe('enough');
  expect(sequence).toMatchObject({ length: 8, cachedLength: 8 });
  expect(await sequence.append([2])).toEqual(logitsAfter([...repeat(1, 8), 2]));
});

describe('a recurrent runner', () => {
  function open() {
    const runner = fakeRunner('recurrent');
    const sequence = new Sequence(runner, LIMITS);
    async function tokensRead(work) {
      runner.passes = [];
      await work();
      return runner.passes.flatMap(({ tokens }) => tokens).length;
    }
    const readPrompt = (prompt) =>
      tokensRead(async () => {
        sequence.keepPrefixOf(prompt);
        expect(await sequence.append(prompt.slice(sequence.length))).toEqual(logitsAfter(prompt));
      });
    return { sequence, tokensRead, readPrompt };
  }

  test("reads a chat's next turn from just before the rewritten end of the last", async () => {
    const { sequence, readPrompt } = open();
    const [reasoning, reply, question] = [repeat(2, 4), repeat(3, 10), repeat(4, 15)];
    let chat = repeat(1, 100);
    await readPrompt([...chat, ...reasoning]);
    for (let turn = 0; turn < 2 * SNAPSHOT_SLOTS; turn++) {
      await sequence.append(reply);
      chat = [...chat, ...reply, ...question];
      expect(await readPrompt([...chat, ...reasoning])).toBe(4 + 10 + 15 + 4);
    }
  });

  test('learns a prefix that prompts share, and keeps it through a long chat', async () => {
    const { readPrompt } = open();
    const after = (token, count = 20) => [...repeat(1, 100), ...repeat(token, count)];
    await readPrompt(after(2));
    await readPrompt(after(3));
    expect(await readPrompt(after(4))).toBe(20);
    for (let turn = 2; turn < 10; turn++) await readPrompt(after(4, 20 * turn));
    expect(await readPrompt(after(5))).toBe(20);
  });

  test('reads nothing twice to try continuations', async () => {
    const { sequence, tokensRead } = open();
    await sequence.append(repeat(1, 50));
    expect(await tokensRead(() => sequence.tryEach([[2, 3], [4], [5, 6, 7]]))).toBe(6);
    expect(await tokensRead(() => sequence.append([2]))).toBe(1);
  });
});

test('refuses a call during another or after disposal, and disposes once the runner is idle', async () => {
  const calls = [];
  const runner = {
    batchSize: 4,
    async run({ tokens, position }) {
      calls.push(`start ${tokens} at ${position}`);
      await setImmediate();
      calls.push(`end ${tokens}`);
      return new Float32Array(10);
    },
    dispose: async () => void calls.push('dispose'),
  };
  const sequence = new Sequence(runner, LIMITS);
  const first = sequence.append([1]);
  expect(() => sequence.cutBack(0)).toThrow('still reading');
  await expect(sequence.append([9])).rejects.toThrow('still reading');
  await first;
  sequence.cutBack(0);
  await Promise.all([sequence.append([2]), sequence.dispose()]);
  await sequence.dispose();
  await expect(sequence.append([3])).rejects.toMatchObject({ code: 'disposed' });
  expect(calls).toEqual(['start 1 at 0', 'end 1', 'start 2 at 0', 'end 2', 'dispose']);
});

test.each([[[]], [[10]], [[-1]], [[1.5]], [[undefined]]])('keeps %j from the runner', async (tokens) => {
  const runner = fakeRunner();
  await expect(new Sequence(runner, LIMITS).append(tokens)).rejects.toMatchObject({
    code: 'invalid_request',
  });
  expect(runner.passes).toEqual([]);
});

test('holds the context size across cuts', async () => {
  const sequence = new Sequence(fakeRunner(), { ...LIMITS, contextSize: 4 });
  await sequence.append([1, 2, 3]);
  await expect(sequence.append([4, 5])).rejects.toMatchObject({ code: 'prompt_too_long' });
  expect(() => sequence.cutBack(4)).toThrow(RangeError);
  sequence.cutBack(2);
  await sequence.append([4, 5]);
  sequence.cutBack(0);
  await expect(sequence.append([1, 2, 3, 4])).resolves.toHaveLength(10);
});

test("types the runner's failure, and then reads everything afresh", async () => {
  const runner = fakeRunner();
  const sequence = new Sequence(runner, LIMITS);
  await sequence.append([1]);
  vi.spyOn(runner, 'run').mockRejectedValueOnce('a bare string');
  await expect(sequence.append([2])).rejects.toMatchObject({
    code: 'inference_failed',
    message: expect.stringContaining('a bare string'),
  });
  expect(await sequence.append([3])).toEqual(logitsAfter([1, 3]));
  expect(runner.passes.at(-1)).toMatchObject({ tokens: [1, 3], position: 0 });
});

test('goes on with a standby in the middle of a call, and loses no row', async () => {
  const [failing, standby] = [fakeRunner(), fakeRunner()];
  const { run } = failing;
  failing.run = (pass) => (pass.position > 4 ? Promise.reject('lost') : run(pass));
  const sequence = new Sequence(failing, LIMITS, async (failure) => failure === 'lost' && standby);
  await sequence.append([1, 2]);
  const tokens = [3, 4, 5, 6, 7, 8, 9];
  expect(await sequence.appendEach(tokens)).toEqual(logitsOfEach([1, 2], tokens));
  await sequence.dispose();
  expect(standby.dispose).toHaveBeenCalledOnce();
});
