import type { JSHandle } from '@playwright/test';
import type { Engine } from '../../src/engine/index.ts';
import { TEST_MODEL } from '../../src/hub/catalogue.ts';
import { expect, test } from '../support/fixtures.ts';
import { engineOn, libraryOn, modelWorkers } from '../support/page-engine.ts';

const options = { model: TEST_MODEL, hub: '/hub/', contextSize: 512 };
const capital = { completion: 'The capital of France is', maxTokens: 1, temperature: 0 };
const endless = { completion: 'Once upon a time', ignoreEos: true };

// In the shared page, whose storage already holds the model.
let engine: JSHandle<Engine>;
test.beforeAll(async ({ loaded }) => {
  engine = await engineOn(loaded.page, options);
});
test.afterAll(() => engine?.evaluate((engine) => engine.dispose()));

async function expectWorking() {
  expect(await engine.evaluate((engine, ask) => engine.generate(ask), capital)).toMatchObject({
    text: ' Paris',
  });
}

test('a load that is aborted while its worker starts or prepares leaves no worker', async ({ loaded }) => {
  const before = modelWorkers(loaded.page).length;
  const library = await libraryOn(loaded.page);
  const reasons = await library.evaluate(async ({ createEngine }, given) => {
    const [early, late] = [new AbortController(), new AbortController()];
    const loads = [
      createEngine({ ...given, signal: early.signal }),
      createEngine({
        ...given,
        signal: late.signal,
        onProgress: ({ phase }) => phase === 'prepare' && late.abort('preparing'),
      }),
    ];
    early.abort('starting');
    return Promise.all(loads.map((load) => load.catch((reason) => reason)));
  }, options);
  expect(reasons).toEqual(['starting', 'preparing']);
  await expect.poll(() => modelWorkers(loaded.page).length).toBe(before);
});

test('an abort at any stage of a request gives its reason, and the next works', async () => {
  for (const stage of ['before', 'queued', 'prompt', 'output', 'validation']) {
    const reason = await engine.evaluate(
      async (engine, { stage, capital, endless }) => {
        const controller = new AbortController();
        const { signal } = controller;
        const abort = () => controller.abort(stage);
        try {
          if (stage === 'before') abort();
          if (stage === 'queued') {
            void engine.generate(capital);
            setTimeout(abort);
          }
          // Reading this prompt takes many passes.
          if (stage === 'prompt') setTimeout(abort, 200);
          if (stage === 'validation') {
            const validate = () => new Promise<never>(abort);
            const jsonSchema = { input: () => ({ const: 1 }) };
            const schema = { '~standard': { version: 1, vendor: 'test', validate, jsonSchema } };
            await engine.generate({ prompt: 'One', schema, signal });
          }
          const completion = endless.completion.repeat(stage === 'prompt' ? 100 : 1);
          for await (const event of engine.stream({ ...endless, completion, signal })) {
            if (stage !== 'output') return `an event of type ${event.type}`;
            abort();
          }
        } catch (error) {
          return error;
        }
      },
      { stage, capital, endless },
    );
    expect(reason).toBe(stage);
    await expectWorking();
  }
});

test('leaving a stream stops the model, and the next request works', async () => {
  const cachedTokens = await engine.evaluate(async (engine, endless) => {
    const request = { ...endless, temperature: 0 };
    const { text } = await engine.generate({ ...request, maxTokens: 96 });
    for await (const event of engine.stream(request)) if (event.type === 'text') break;
    // Had the stream run on, the cache would hold all of that text again.
    for await (const { stats } of engine.stream({ ...request, completion: request.completion + text })) {
      return stats.cachedTokens;
    }
  }, endless);
  // A busy page may hear of the first token some dozens of tokens late.
  expect(cachedTokens).toBeLessThan(96);
  await expectWorking();
});

test('requests made at once end in order, and each fault stays with its own', async () => {
  const requests = [
    { completion: 'Two and two make', regex: ' [0-9]' },
    { prompt: 'word '.repeat(600) },
    { prompt: 'Hi', grammar: 'root ::= missing' },
    { completion: 'Is ice cold?', schema: { type: 'boolean' } },
    capital,
  ];
  const outcomes = await engine.evaluate(async (engine, requests) => {
    const ended: string[] = [];
    const note = (outcome: string) => ended.push(outcome);
    const runs = requests.map((request) =>
      engine.generate(request).then(
        ({ text }) => note(text),
        (error) => note(`${error.code ?? error.name}: ${error.message}`),
      ),
    );
    await Promise.all(runs);
    return ended;
  }, requests);
  expect(outcomes).toEqual([
    expect.stringMatching(/^ [0-9]$/),
    expect.stringMatching(/^prompt_too_long: .*512.*Shorten/),
    expect.stringMatching(/^GrammarError: .*missing/s),
    expect.stringMatching(/^(true|false)$/),
    ' Paris',
  ]);
});

test('a killed worker fails the running request alone, and is replaced once', async ({ loaded }) => {
  const stream = await engine.evaluateHandle((engine, endless) => engine.stream(endless), endless);
  await stream.evaluate((stream) => stream.next());
  const waiting = expectWorking();
  const workers = modelWorkers(loaded.page);
  await workers.at(-1)?.evaluate('setTimeout(close)');

  const failure = await stream.evaluate(async (stream) => {
    try {
      for await (const event of stream) if (event.type === 'done') return 'It finished';
    } catch (error) {
      return `${error.code}: ${error.message}`;
    }
  });
  expect(failure).toMatch(/^worker_failed: .*Try again/);
  await waiting;
  await expectWorking();
  // Chromium may go on listing a worker that was killed together with its threads.
  expect(modelWorkers(loaded.page).filter((worker) => !workers.includes(worker))).toHaveLength(1);
});
