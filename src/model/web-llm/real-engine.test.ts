import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { stubCaches } from '../testing/fake-caches.ts';
import { library } from '../testing/fake-tvm.ts';
import { scratchCache, serveFiles } from '../testing/scratch.ts';
import { tinyMlcModel } from '../testing/tiny-mlc-model.ts';
import { openModel } from './open-model.ts';

vi.mock('@mlc-ai/web-llm', async () => (await import('../testing/fake-tvm.ts')).webLlmOverFakeTvm());

const LOGIT_COUNT = 5000;

beforeEach(async () => {
  await scratchCache();
  stubCaches();
  library.logits = Float32Array.from({ length: LOGIT_COUNT }, (_, id) => id);
  library.canPop = true;
});
afterEach(() => void vi.unstubAllGlobals());

async function open() {
  // As web-llm would refuse it: with no sampler settings or sliding window, and naming another tokenizer.
  const hub = await serveFiles(
    tinyMlcModel({ vocab_size: LOGIT_COUNT, tokenizer_files: ['tokenizer.model'], tokenizer_info: {} }),
  );
  vi.stubGlobal('location', new URL(hub.origin));
  const device = { gpu: { suitsWebLlm: true } };
  const { sequence } = await openModel(`${hub.origin}/tuned/`, device, { contextSize: 100 });
  library.kernels = [];
  return sequence;
}

test("web-llm's cache holds our tokens alone, in order, and every logit comes back", async () => {
  const sequence = await open();
  const first = await sequence.append([1, 2, 3, 4, 5, 6]);
  expect(first).toEqual(library.logits);
  first.fill(0);
  expect(await sequence.append([7])).toEqual(library.logits);
  expect(library).toMatchObject({
    cache: [1, 2, 3, 4, 5, 6, 7],
    kernels: ['prefill', 'prefill', 'decode'],
    cacheSize: 100,
    openScopes: 0,
  });

  sequence.cutBack(0);
  await sequence.append([8]);
  expect(library.cache).toEqual([8]);
  await sequence.dispose();
  expect(library.isDisposed).toBe(true);
});

test.each([
  [true, ['decode']],
  [false, ['prefill']],
])('cuts back, with the rollback in the library: %s', async (canPop, kernels) => {
  library.canPop = canPop;
  const sequence = await open();
  await sequence.append([1, 2, 3, 4]);
  sequence.cutBack(2);
  library.kernels = [];
  await sequence.append([9]);
  expect(library).toMatchObject({ cache: [1, 2, 9], kernels, openScopes: 0 });
});

test('pays a pass for each further row of logits', async () => {
  const sequence = await open();
  expect(await sequence.appendEach([1, 2, 3])).toEqual(Array(3).fill(library.logits));
  expect(library).toMatchObject({ cache: [1, 2, 3], kernels: ['decode', 'decode', 'decode'] });
});

test("NaN logits reach us, and not web-llm's sampler", async () => {
  const sequence = await open();
  library.logits.fill(NaN);
  expect(await sequence.append([1])).toEqual(library.logits);
  expect(library.openScopes).toBe(0);
});
