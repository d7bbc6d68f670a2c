import { beforeEach, expect, test, vi } from 'vitest';
import { EngineHolder } from './engine-holder.svelte.ts';
import { EnginePool } from './engine-pool.ts';

// Nothing here is rendered, so plain fields can stand in for Svelte's state.
vi.stubGlobal('$state', { raw: (value) => value });

const choice = { model: 'me/tuned' };
let loads, first, second;

beforeEach(() => {
  loads = [];
  const pool = new EnginePool(
    (options) =>
      new Promise((resolve, reject) => {
        const engine = { model: { contextSize: 512 }, generate: vi.fn(async () => 'ok'), dispose: vi.fn() };
        loads.push({ ...options, engine, finish: () => resolve(engine), reject });
      }),
  );
  [first, second] = [new EngineHolder(pool), new EngineHolder(pool)];
});

async function started(count) {
  await expect.poll(() => loads).toHaveLength(count);
  return loads.at(-1);
}

async function loadBoth(count = 1) {
  const both = Promise.all([first.engine(choice), second.engine(choice)]);
  (await started(count)).finish();
  return both;
}

test('two holders share one load, and the last to leave frees it', async () => {
  const [a, b] = await loadBoth();
  expect(a).toBe(b);
  expect(await first.engine({ ...choice, contextSize: 512 })).toBe(a);
  await first.release();
  expect(loads[0].engine.dispose).not.toHaveBeenCalled();
  await second.release();
  expect(loads[0].engine.dispose).toHaveBeenCalledOnce();
});

test("one holder's cancel leaves the other's load going", async () => {
  const cancel = new AbortController();
  const [cancelled, kept] = [first.engine(choice, cancel.signal), second.engine(choice)];
  const load = await started(1);
  cancel.abort('enough');
  await expect(cancelled).rejects.toBe('enough');
  load.onProgress({ loadedBytes: 5 });
  expect([first.progressOf(choice.model), second.progressOf(choice.model)]).toEqual([
    undefined,
    { loadedBytes: 5 },
  ]);
  expect(load.signal.aborted).toBe(false);
  load.finish();
  expect(await (await kept).generate({})).toBe('ok');
});

test('the last cancel ends the load, and frees a model that arrives all the same', async () => {
  const cancel = new AbortController();
  const cancelled = first.engine(choice, cancel.signal);
  const load = await started(1);
  cancel.abort('enough');
  await expect(cancelled).rejects.toBe('enough');
  expect(load.signal.aborted).toBe(true);
  load.finish();
  await expect.poll(() => load.engine.dispose).toHaveBeenCalledOnce();
});

test('a failed load is tried afresh', async () => {
  const failing = first.engine(choice);
  (await started(1)).reject(new Error('No network'));
  await expect(failing).rejects.toThrow('No network');
  await loadBoth(2);
  expect(first.infoOn(choice.model)).toBeDefined();
});
