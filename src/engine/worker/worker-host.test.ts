import { afterEach, expect, it, vi } from 'vitest';
import { EngineError } from '../../request/engine-error.ts';
import { parseRequest } from '../../request/parse/parse-request.ts';
import { ModelHost } from '../host/model-host.ts';
import { ScriptedRunner, scriptedModel } from '../testing/scripted-model.ts';
import { engineOn } from '../testing/engine-on.ts';
import { fakeWorker } from '../testing/fake-worker.ts';
import { ChildWorkers, WIND_DOWN_MS } from './child-workers.ts';
import { openWorkerHost } from './worker-host.ts';
import { FAREWELL_SECONDS, HANDSHAKE_TIMEOUT_MS } from './worker-link.ts';

const never = () => new Promise<never>(() => {});

afterEach(() => vi.useRealTimers());

it('reports all progress before it resolves', async () => {
  const worker = fakeWorker(async ({ onProgress }) => {
    for (const loadedBytes of [1, 2]) onProgress?.({ phase: 'download', loadedBytes, totalBytes: 2 });
    return new ModelHost(scriptedModel(new ScriptedRunner()));
  });
  const seen: number[] = [];
  const host = await openWorkerHost(worker, { onProgress: ({ loadedBytes }) => seen.push(loadedBytes) });
  expect(seen).toEqual([1, 2]);
  expect(host.model).toEqual({ id: 'scripted', runtime: 'bridle', device: 'wasm', contextSize: 512 });
  await host.end(new EngineError('disposed', 'Done'));
  expect(worker.terminate).toHaveBeenCalled();
});

it("rejects when the worker's script cannot be loaded", async () => {
  const worker = fakeWorker();
  const opening = openWorkerHost(worker, {});
  worker.dispatchEvent(new Event('error'));
  await expect(opening).rejects.toMatchObject({ code: 'worker_failed' });
});

it('rejects when the worker never answers', async () => {
  vi.useFakeTimers();
  const opening = openWorkerHost(fakeWorker(), {});
  vi.advanceTimersByTime(HANDSHAKE_TIMEOUT_MS);
  await expect(opening).rejects.toMatchObject({ code: 'worker_failed' });
});

it('passes on why a model did not load, and ends the worker', async () => {
  const worker = fakeWorker(() => Promise.reject(new EngineError('model_not_found', 'No such model')));
  await expect(openWorkerHost(worker, {})).rejects.toMatchObject({
    code: 'model_not_found',
    message: 'No such model',
  });
  await expect.poll(() => worker.terminate).toHaveBeenCalled();
});

it('gives an unforeseen error a code and a next step', async () => {
  const worker = fakeWorker(() => Promise.reject(new RangeError('Array buffer allocation failed')));
  await expect(openWorkerHost(worker, {})).rejects.toMatchObject({
    code: 'worker_failed',
    message: expect.stringMatching(/allocation failed.*Try again/),
  });
});

it('ends the worker when a load is cancelled', async () => {
  const controller = new AbortController();
  const worker = fakeWorker(() => {
    controller.abort('Cancelled');
    return never();
  });
  await expect(openWorkerHost(worker, { signal: controller.signal })).rejects.toBe('Cancelled');
  await expect.poll(() => worker.terminate).toHaveBeenCalled();
});

it('ends the threads some time before the worker that started them', async () => {
  vi.useFakeTimers();
  const threads = new ChildWorkers();
  const worker = fakeWorker(async () => new ModelHost(scriptedModel(new ScriptedRunner())), threads);
  const host = await openWorkerHost(worker, {});
  const threadEnded = new Promise((terminate) => {
    const Thread = class {
      terminate = terminate;
    };
    new (threads.tracking(Thread as never))('thread.js');
  });

  const ending = host.end(new EngineError('disposed', 'Done'));
  expect(host.hasEnded).toBe(true);
  await threadEnded;
  await vi.advanceTimersByTimeAsync(WIND_DOWN_MS - 1);
  expect(worker.terminate).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  await ending;
  expect(worker.terminate).toHaveBeenCalledOnce();
});

it('ends a worker that no longer answers', async () => {
  vi.useFakeTimers();
  const worker = fakeWorker(async () => new ModelHost(scriptedModel(new ScriptedRunner())));
  const host = await openWorkerHost(worker, {});
  worker.close();
  void host.end(new EngineError('disposed', 'Done'));
  await vi.advanceTimersByTimeAsync(FAREWELL_SECONDS * 1000);
  expect(worker.terminate).toHaveBeenCalledOnce();
});

it('rejects open and later requests when the worker crashes', async () => {
  const runner = new ScriptedRunner();
  const worker = fakeWorker(async () => new ModelHost(scriptedModel(runner)));
  runner.duringPass = () => {
    worker.dispatchEvent(Object.assign(new Event('error'), { message: 'Out of memory' }));
    return never();
  };
  const host = await openWorkerHost(worker, {});
  const failure = { code: 'worker_failed', message: expect.stringContaining('Out of memory') };
  await expect(engineOn(host).generate({ prompt: 'Hi' })).rejects.toMatchObject(failure);
  await expect(host.tokenize('Hi')).rejects.toMatchObject(failure);
});

it('answers for the tokenizer and the template, errors included', async () => {
  const worker = fakeWorker(async () => new ModelHost(scriptedModel(new ScriptedRunner())));
  const host = await openWorkerHost(worker, {});
  const text = 'é<|im_end|>';
  const tokens = await host.tokenize(text);
  expect(tokens).toHaveLength(3);
  expect(await host.tokenize(text, { parseSpecial: false })).toHaveLength(12);
  expect(await host.detokenize(tokens)).toMatchObject({ text, pieces: [[0xc3], [0xa9], expect.any(Array)] });
  await expect(host.detokenize([9999])).rejects.toMatchObject({ code: 'invalid_request', path: ['tokens'] });
  expect(await host.applyTemplate(parseRequest({ prompt: text }).request)).toBe(
    `${text}<|im_end|><|im_start|>`,
  );
  expect(await host.properties()).toMatchObject({
    eosToken: '</s>',
    toolFormat: 'generic',
    canReason: false,
  });
  await host.end(new EngineError('disposed', 'Done'));
});
