import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { spell } from '../generate/prompt/testing/tiny-tokenizer.ts';
import { EngineError } from '../request/engine-error.ts';
import { ModelHost } from './host/model-host.ts';
import { ScriptedRunner, scriptedModel } from './testing/scripted-model.ts';
import { EngineClient } from './engine-client.ts';
import { fakeWorker } from './testing/fake-worker.ts';
import { openWorkerHost } from './worker/worker-host.ts';

const ask = { prompt: 'Hi' };
const never = () => new Promise(() => {});
let workers, runner, placement, load, engine;

const crash = () => workers.at(-1).dispatchEvent(Object.assign(new Event('error'), { message: 'Crashed' }));

beforeEach(async () => {
  workers = [];
  placement = { device: 'wasm' };
  load = vi.fn(async () => {
    runner = Object.assign(new ScriptedRunner(), { reply: spell('abc') });
    return new ModelHost(scriptedModel(runner, { placement: () => placement }));
  });
  const options = { hub: 'https://hub.test/', weights: 'exact', threads: 3 };
  const open = (changes) =>
    openWorkerHost(workers[workers.push(fakeWorker(load)) - 1], { ...options, ...changes });
  engine = new EngineClient(await open({}), open);
});
afterEach(() => engine.dispose());

it.each([
  ['worker_failed', () => (crash(), never())],
  ['inference_failed', () => Promise.reject(new Error('Aborted()'))],
])('%s costs one request, and the same model is loaded once more for the rest', async (code, fault) => {
  runner.duringPass = fault;
  const outcomes = await Promise.allSettled([ask, ask, ask].map((request) => engine.generate(request)));
  expect(outcomes).toMatchObject([
    { reason: { code } },
    { value: { text: 'abc' } },
    { value: { text: 'abc' } },
  ]);
  expect(workers.map(({ terminate }) => terminate.mock.calls.length)).toEqual([1, 0]);
  expect(load.mock.calls[1][0]).toMatchObject({
    model: 'scripted',
    hub: 'https://hub.test/',
    weights: 'exact',
    threads: 3,
    device: 'wasm',
    contextSize: 512,
  });
});

it('leaves a GPU free to fail after a restart, then tells of its move to the CPU and stays there', async () => {
  placement = { device: 'webgpu' };
  await engine.generate(ask);
  crash();
  await engine.generate(ask);
  expect(load.mock.lastCall[0].device).toBeUndefined();

  runner.duringPass = () => (placement = { device: 'wasm', fallbackReason: 'The GPU was lost.' });
  await engine.generate(ask);
  expect(engine.model).toMatchObject(placement);
  placement = { device: 'wasm' };
  crash();
  await engine.generate(ask);
  expect(load.mock.lastCall[0].device).toBe('wasm');
  expect(engine.model.fallbackReason).toBe('The GPU was lost.');
});

it('keeps the worker after a fault of the request', async () => {
  await expect(engine.generate({ prompt: 'x'.repeat(600) })).rejects.toMatchObject({
    code: 'prompt_too_long',
  });
  await engine.generate(ask);
  expect(workers).toHaveLength(1);
});

it('replaces an idle worker unseen, once for all who ask', async () => {
  crash();
  const [tokens, { text }] = await Promise.all([engine.tokenize('a'), engine.generate(ask)]);
  expect([tokens, text, workers.length]).toEqual([spell('a'), 'abc', 2]);
});

it('passes on why a restart failed, and tries again for the next request', async () => {
  crash();
  load.mockRejectedValueOnce(new EngineError('download_failed', 'Offline'));
  await expect(engine.generate(ask)).rejects.toMatchObject({ code: 'download_failed' });
  expect((await engine.generate(ask)).text).toBe('abc');
});

it('does not run a request that was aborted during the restart', async () => {
  const controller = new AbortController();
  const sound = load.getMockImplementation();
  load.mockImplementationOnce(() => (controller.abort('enough'), sound()));
  crash();
  await expect(engine.generate({ ...ask, signal: controller.signal })).rejects.toBe('enough');
  await engine.generate({ ...ask, grammar: 'root ::= "forced"' });
  expect(runner.batches).toEqual([]);
});

it('ends a restart when it is disposed of, and starts no other', async () => {
  load.mockImplementationOnce(() => (void engine.dispose(), never()));
  crash();
  await expect(engine.generate(ask)).rejects.toMatchObject({ code: 'disposed' });
  await expect(engine.tokenize('a')).rejects.toMatchObject({ code: 'disposed' });
  await expect.poll(() => workers[1].terminate).toHaveBeenCalled();
  expect(workers).toHaveLength(2);
});
