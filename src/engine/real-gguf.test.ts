import { afterAll, afterEach, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { serve } from '../cli/serve/index.ts';
import { Matcher } from '../grammar/index.ts';
import { TEST_MODEL } from '../hub/catalogue.ts';
import { CpuRunner } from '../model/cpu/cpu-runner.ts';
import { testModelGguf } from '../model/weights/testing/test-model-gguf.ts';
import { createEngine } from './index.ts';
import { PYTORCH } from './testing/pytorch-text.ts';

let engine;

beforeAll(async () => {
  engine = await createEngine({ model: await testModelGguf('Q8_0') });
});
afterAll(() => engine?.dispose());
afterEach(() => void vi.restoreAllMocks());

async function open(options) {
  const other = await createEngine(options);
  onTestFinished(() => other.dispose());
  return other;
}

/** A pass in this thread would be over before any other task could see it running. */
function watchPasses() {
  const passes = { isRunning: false };
  const { run } = CpuRunner.prototype;
  vi.spyOn(CpuRunner.prototype, 'run').mockImplementation(function (pass) {
    passes.isRunning = true;
    return run.call(this, pass).finally(() => (passes.isRunning = false));
  });
  return passes;
}

it("writes PyTorch's greedy text, with the file's own template and tokenizer", async () => {
  expect(await engine.generate(PYTORCH.request)).toMatchObject({
    text: PYTORCH.text,
    usage: { promptTokens: 44 },
  });
  expect(engine.model).toEqual({
    id: expect.stringMatching(/Q8_0\.gguf$/),
    runtime: 'bridle',
    device: 'wasm',
    contextSize: 4096,
  });
});

it('writes the same from exact weights on one thread', async () => {
  const exact = await open({ model: TEST_MODEL, weights: 'exact', threads: 1 });
  expect((await exact.generate(PYTORCH.request)).text).toBe(PYTORCH.text);
});

it("fills a schema from four-bit weights, and stops at the file's end token", async () => {
  const small = await open({ model: await testModelGguf('Q4_0') });
  const prompt = 'Tom is 31 and lives in Oslo.';
  const schema = z.object({ age: z.int(), city: z.string().max(20) });
  const { value } = await small.generate({ prompt, schema, temperature: 0, maxTokens: 48 });
  expect(value).toEqual({ age: 31, city: 'Oslo' });
  expect(
    await small.generate({ prompt: 'What is the capital of Italy?', temperature: 0, maxTokens: 64 }),
  ).toMatchObject({
    text: expect.stringContaining('Rome'),
    finishReason: 'stop',
  });
});

it('answers /health in the middle of a pass over a long prompt', async () => {
  const server = await serve(engine, { port: 0 });
  onTestFinished(() => server.close());
  const passes = watchPasses();
  const controller = new AbortController();
  let isOver = false;
  const reading = engine
    .generate({ prompt: 'One, two, three. '.repeat(500), maxTokens: 1, signal: controller.signal })
    .catch((reason) => reason)
    .finally(() => (isOver = true));

  let answers = 0;
  while (answers < 5 && !isOver) {
    const { status } = await fetch(`${server.url}/health`);
    if (status === 200 && passes.isRunning) answers++;
  }
  controller.abort('enough');
  expect({ answers, outcome: await reading }).toEqual({ answers: 5, outcome: 'enough' });
});

it('computes masks while passes run', async () => {
  const passes = watchPasses();
  let overlapping = 0;
  const { mask } = Matcher.prototype;
  vi.spyOn(Matcher.prototype, 'mask').mockImplementation(function (...args) {
    if (passes.isRunning) overlapping++;
    return mask.apply(this, args);
  });
  const { usage } = await engine.generate({ ...PYTORCH.request, grammar: 'root ::= [^#]*' });
  // On a busy machine, a pass may now and then end before this thread gets its turn.
  expect(overlapping).toBeGreaterThan(usage.forwardPasses / 2);
});
