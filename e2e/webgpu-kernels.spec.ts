import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { test as base, expect, type JSHandle } from '@playwright/test';
import { build, type Rolldown } from 'vite';
import { architectureCases } from '../src/model/testing/cases/architecture-cases.ts';
import { operationCases } from '../src/model/testing/cases/operation-cases.ts';
import type * as Kernels from '../src/model/webgpu/testing/page.ts';
import { openGguf } from '../src/model/weights/gguf/open-gguf.ts';
import { testModelGguf } from '../src/model/weights/testing/test-model-gguf.ts';
import { storedBytes } from '../src/model/weights/testing/write-gguf.ts';
import { ModelHost } from './support/models.ts';

const ENTRY = fileURLToPath(new URL('../src/model/webgpu/testing/page.ts', import.meta.url));

const test = base.extend<object, { host: ModelHost; kernels: JSHandle<typeof Kernels> }>({
  host: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const host = new ModelHost();
      await once(host.server.listen(0, '127.0.0.1'), 'listening');
      await use(host);
      host.server.close();
    },
    { scope: 'worker' },
  ],
  kernels: [
    async ({ browser, host }, use) => {
      const [{ output }] = (await build({
        configFile: false,
        logLevel: 'error',
        worker: { format: 'es' },
        build: { write: false, minify: false, lib: { entry: ENTRY, formats: ['es'] } },
      })) as Rolldown.RolldownOutput[];
      const page = await browser.newPage();
      await page.goto(host.serve('page', new Map()));
      await use(
        await page.evaluateHandle(
          (code) => import(URL.createObjectURL(new Blob([code], { type: 'text/javascript' }))),
          output[0].code,
        ),
      );
      await page.close();
    },
    { scope: 'worker' },
  ],
});

const caseNames = [...operationCases, ...architectureCases].map(({ name }) => name);

for (const name of caseNames) {
  test(name, async ({ kernels }) => {
    expect(await kernels.evaluate((page, name) => page.faultOfCase(name), name)).toBeUndefined();
  });
}

test.describe('with no optional feature, and with matrices, logits and attention in small parts', () => {
  const options = { optionalFeatures: false, sizes: { partBytes: 1, logitBytes: 2000, unsplitPositions: 2 } };
  for (const name of [
    'embeds Q4_0 and projects by the same table',
    'projects by four matrices at once, and gives that of Q4_K',
    'projects by a wide matrix',
    'gates a product of Q8_0 by one of Q5_K',
    'normalises 2056 floats',
    'attends with 6 heads over 2',
    'attends within a window of 67',
  ]) {
    test(name, async ({ kernels }) => {
      const given = { name, options };
      expect(
        await kernels.evaluate((page, { name, options }) => page.faultOfCase(name, options), given),
      ).toBeUndefined();
    });
  }
});

for (const position of [5, 300]) {
  test(`a token after ${position} is one submit and one read, and makes nothing`, async ({ kernels }) => {
    const { calls, cost } = await kernels.evaluate((page, at) => page.callsForToken(at), position);
    expect(calls).toEqual({
      submit: 1,
      mapAsync: 1,
      copyBufferToBuffer: 1,
      createBuffer: 0,
      createBindGroup: 0,
      dispatchWorkgroups: cost.dispatches,
    });
  });
}

for (const fault of ['loss', 'invalidBuffer', 'oversizedBuffer'] as const) {
  test(`a GPU's ${fault} ends in an error, and no later pass gives numbers`, async ({ kernels }) => {
    const { load, pass, nextPass } = await kernels.evaluate((page, fault) => page.endingsAfter(fault), fault);
    expect(load).toMatch(/^EngineError device_unsupported: The GPU .+\.$/);
    expect(pass).toMatch(/^EngineError inference_failed: The GPU .+\.$/);
    expect(nextPass).toBe(pass);
  });
}

test('the check passes a sound GPU, and estimates both devices', async ({ kernels }) => {
  const { wrong, gpuPassMs, cpuPassMs } = await kernels.evaluate((page) => page.checkMiscompiled({}));
  expect(wrong).toBeUndefined();
  expect(gpuPassMs).toBeGreaterThan(0);
  expect(cpuPassMs).toBeGreaterThan(0);
});

for (const [what, fault] of Object.entries({
  'the products of many tokens': { code: 'x.wwww', mistake: 'x.zzzz', within: 'firstToken = group.x * 8' },
  'the merging of attention': { code: 'sum / total', mistake: '-sum / total', within: 'let splits' },
  'a tensor type that only the last layer has': { code: 'bytes << vec4u(7)', mistake: 'bytes << vec4u(15)' },
})) {
  test(`the check finds a fault in ${what}`, async ({ kernels }) => {
    const { wrong } = await kernels.evaluate((page, fault) => page.checkMiscompiled(fault), fault);
    expect(wrong).toMatch(/^The GPU's results differ from the CPU's by \d+%\.$/);
  });
}

test('the real model passes the check, and knows the capital of France', async ({ kernels, host }) => {
  const file = await readFile(await testModelGguf('Q8_0'));
  const vocabulary = (await openGguf([storedBytes(file)])).setting('tokenizer.ggml.tokens') as string[];
  const idsOf = (text: string) => text.split('|').map((token) => vocabulary.indexOf(token.replace(' ', 'Ġ')));
  const job = {
    url: `${host.serve('real', new Map([['model.gguf', file]]))}model.gguf`,
    prompt: idsOf('The| capital| of| France| is'),
    count: 2,
  };
  expect(await kernels.evaluate((page, job) => page.continueGreedily(job), job)).toEqual({
    wrong: undefined,
    written: idsOf(' Paris|.'),
  });
});
