import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { stubCaches } from '../testing/fake-caches.ts';
import { library } from '../testing/fake-tvm.ts';
import { scratchCache, serveFiles } from '../testing/scratch.ts';
import { tinyMlcModel } from '../testing/tiny-mlc-model.ts';
import { openModel } from './open-model.ts';

vi.mock('@mlc-ai/web-llm', async () => (await import('../testing/fake-tvm.ts')).webLlmOverFakeTvm());

const LOGIT_COUNT = 5000;
let backend;

beforeEach(async () => {
  await scratchCache();
  stubCaches();
  // As web-llm would refuse it: with no sampler settings or sliding window, and naming another tokenizer.
  const hub = await serveFiles(
    tinyMlcModel({ vocab_size: LOGIT_COUNT, tokenizer_files: ['tokenizer.model'], tokenizer_info: {} }),
  );
  vi.stubGlobal('location', new URL(hub.origin));
  library.logits = Float32Array.from({ length: LOGIT_COUNT }, (_, id) => id);
  ({ backend } = await openModel(
    `${hub.origin}/tuned/`,
    { gpu: { suitsWebLlm: true } },
    { contextSize: 100 },
  ));
});
afterEach(() => void vi.unstubAllGlobals());

test("web-llm's cache holds our tokens alone, in order, and every logit comes back", async () => {
  const first = await backend.forward([1, 2, 3, 4, 5, 6]);
  expect(first).toEqual(library.logits);
  first.fill(0);
  expect(await backend.forward([7])).toEqual(library.logits);
  expect(library).toMatchObject({
    cache: [1, 2, 3, 4, 5, 6, 7],
    kernels: ['prefill', 'prefill', 'decode'],
    cacheSize: 100,
    openScopes: 0,
  });

  await backend.reset();
  await backend.forward([8]);
  expect(library.cache).toEqual([8]);
  await backend.dispose();
  expect(library.isDisposed).toBe(true);
});

test("NaN logits reach us, and not web-llm's sampler", async () => {
  library.logits.fill(NaN);
  expect(await backend.forward([1])).toEqual(library.logits);
  expect(library.openScopes).toBe(0);
});
