import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { spell } from '../generate/prompt/testing/tiny-tokenizer.ts';
import { EngineError } from '../request/engine-error.ts';
import { checkGbnf, GrammarError } from '../grammar/index.ts';
import type { Host } from './host/host.ts';
import { ModelHost } from './host/model-host.ts';
import { END, ScriptedRunner, scriptedModel } from './testing/scripted-model.ts';
import { EngineClient } from './engine-client.ts';
import type { Engine } from './engine.ts';
import { engineOn } from './testing/engine-on.ts';
import { fakeWorker } from './testing/fake-worker.ts';
import { openWorkerHost } from './worker/worker-host.ts';

const prompt = 'Hi';
/** Runs until the context is full, unless something ends it. */
const endless = { prompt, logitBias: { [END]: false, '</s>': false } } as const;

describe.each([
  ['in this thread', async (host: Host) => host],
  [
    'through Comlink',
    (host: Host) =>
      openWorkerHost(
        fakeWorker(async () => host),
        {},
      ),
  ],
])('an engine %s', (_, connect) => {
  let runner: ScriptedRunner;
  let engine: Engine;

  beforeEach(async () => {
    runner = new ScriptedRunner();
    runner.reply = spell('abc');
    const open = () => connect(new ModelHost(scriptedModel(Object.assign(runner, { isDisposed: false }))));
    engine = new EngineClient(await open(), open);
  });
  afterEach(() => engine.dispose());

  async function expectReleased() {
    expect((await engine.generate({ prompt })).text).toBe('abc');
    expect(runner.batches.length).toBeLessThan(runner.contextSize / 2);
  }

  it('streams deltas, then one final event with the result that generate gives', async () => {
    const events = [];
    for await (const event of engine.stream({ prompt })) events.push(event);
    expect(events).toMatchObject([
      { type: 'text', text: 'a', stats: { outputTokens: 1, tokensPerSecond: 0 } },
      { type: 'text', text: 'b' },
      { type: 'text', text: 'c' },
      { type: 'done', result: await engine.generate({ prompt }), stats: { outputTokens: 4 } },
    ]);
  });

  it('gives a speed for a reply that takes one pass', async () => {
    const events = [];
    for await (const event of engine.stream({ prompt, maxTokens: 1 })) events.push(event);
    expect(events.at(-1).stats.tokensPerSecond).toBeGreaterThan(0);
  });

  it('runs requests in order, and a failure touches only its own', async () => {
    const grammars = ['root ::= "one"', 'root ::= missing', 'root ::= "three"'];
    const outcomes = await Promise.allSettled(
      grammars.map((grammar) => engine.generate({ prompt, grammar })),
    );
    expect(outcomes).toMatchObject([
      { value: { text: 'one' } },
      { status: 'rejected' },
      { value: { text: 'three' } },
    ]);
  });

  it('throws a GrammarError with its diagnostics', async () => {
    const grammar = 'root ::= missing';
    const error = await engine
      .stream({ prompt, grammar })
      .next()
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(GrammarError);
    expect(error.diagnostics).toEqual(checkGbnf(grammar));
  });

  it('streams the text that came before an EngineError', async () => {
    runner.duringPass = (logits) => runner.batches.length === 2 && logits.fill(NaN);
    const stream = engine.stream({ prompt });
    expect((await stream.next()).value).toMatchObject({ text: 'a' });
    const error = await stream.next().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(EngineError);
    expect(error.code).toBe('inference_failed');
    await expectReleased();
    // The cache may hold the same, so the prompt is read afresh.
    expect(runner.batches[2]).toEqual(runner.batches[0]);
  });

  it('refuses a value that could not be posted, by name', async () => {
    await expect(engine.generate({ prompt, topK: () => 1 })).rejects.toThrow('"topK"');
  });

  it("rejects with the signal's reason, even though passes never leave the microtask queue", async () => {
    const controller = new AbortController();
    const reason = new Error('Enough');
    runner.duringPass = () => runner.batches.length === 1 && setImmediate(() => controller.abort(reason));
    await expect(engine.generate({ ...endless, signal: controller.signal })).rejects.toBe(reason);
    await expectReleased();
  });

  it('does nothing for a signal that has already aborted', async () => {
    await expect(engine.generate({ prompt, signal: AbortSignal.abort('Late') })).rejects.toBe('Late');
    expect(runner.batches).toEqual([]);
  });

  it('aborts a waiting request without waiting for the running one', async () => {
    let finishPass = () => {};
    const pass = new Promise<void>((resolve) => (finishPass = resolve));
    runner.duringPass = () => pass;
    const controller = new AbortController();
    const running = engine.generate({ prompt });
    const waiting = engine.generate({ prompt: '?', signal: controller.signal });
    controller.abort();
    await expect(waiting).rejects.toMatchObject({ name: 'AbortError' });
    finishPass();
    expect((await running).text).toBe('abc');
    await expectReleased();
    expect(runner.batches.flat()).not.toContain(spell('?')[0]);
  });

  it('gives an aborted stream nothing more, not even what was already generated', async () => {
    const controller = new AbortController();
    const stream = engine.stream({ prompt, signal: controller.signal });
    await stream.next();
    await engine.generate({ prompt });
    controller.abort('Enough');
    await expect(stream.next()).rejects.toBe('Enough');
  });

  it('is released by break', async () => {
    for await (const event of engine.stream(endless)) if (event.type === 'text') break;
    await expectReleased();
  });

  it('is released by an abort that nobody reads', async () => {
    const controller = new AbortController();
    await engine.stream({ ...endless, signal: controller.signal }).next();
    controller.abort();
    await expectReleased();
  });

  it('is not held by an abandoned stream', async () => {
    await engine.stream({ prompt }).next();
    await expectReleased();
  });

  it('renders and tokenises while a request runs, and checks what it is given', async () => {
    let finishPass = () => {};
    const pass = new Promise<void>((resolve) => (finishPass = resolve));
    runner.duringPass = () => pass;
    const running = engine.generate({ prompt });
    const text = await engine.applyTemplate({ prompt });
    expect(text).toBe('Hi<|im_end|><|im_start|>');
    const tokens = await engine.tokenize(text);
    expect(await engine.detokenize(tokens)).toMatchObject({ text });
    await expect(engine.tokenize(1)).rejects.toThrow('"text" must be a string');
    await expect(engine.detokenize([-1])).rejects.toThrow('"tokens[0]"');
    await expect(engine.applyTemplate({ promt: '' })).rejects.toThrow('Did you mean "prompt"?');
    finishPass();
    await running;
    expect(runner.batches[0]).toEqual(tokens);
  });

  it('rejects open and later requests once disposed of', async () => {
    const open = Promise.allSettled([engine.generate(endless), engine.generate(endless)]);
    await engine.dispose();
    expect(await open).toMatchObject([{ reason: { code: 'disposed' } }, { reason: { code: 'disposed' } }]);
    await expect(engine.generate({ prompt })).rejects.toMatchObject({ code: 'disposed' });
  });
});

it('frees the runner once the pass in flight has ended', async () => {
  const runner = new ScriptedRunner();
  runner.reply = spell('abc');
  runner.duringPass = () => new Promise((resolve) => setTimeout(resolve, 5));
  const engine = engineOn(new ModelHost(scriptedModel(runner)));
  await engine.stream(endless).next();
  await engine.dispose();
  expect(runner.isDisposed).toBe(true);
});
