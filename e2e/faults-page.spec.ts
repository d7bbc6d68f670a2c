import { tinyCheckpoint } from '../src/model/testing/tiny-checkpoint.ts';
import { expect } from './support/fixtures.ts';
import { test } from './support/models.ts';
import { assetPath, modelWorkers } from './support/page-engine.ts';
import type { Job, Playground } from './support/playground.ts';

// A tiny checkpoint stands in where the fault lies in the files, or needs the slow software GPU.
const yesOrNo = { grammar: 'root ::= "yes" | "no"', prompt: 'Is Paris the capital of France?' };
const WEIGHTS = 'model.safetensors';

async function expectFault({ status, runButton, grammar, prompt }: Playground, job: Job, words: RegExp) {
  await expect(status).toContainText(words);
  await expect(runButton).toBeEnabled();
  await expect(grammar).toHaveText(job.grammar ?? '');
  await expect(prompt).toHaveValue(job.prompt);
}

test('a prompt longer than the context is explained and kept', async ({ loaded }) => {
  const job = { ...yesOrNo, prompt: 'word '.repeat(5000) };
  await loaded.run(job);
  await expectFault(loaded, job, /Failed.*4,?096.*Shorten/);
  expect(await loaded.run(yesOrNo)).toMatch(/^(yes|no)$/);
});

test('a killed worker is reported, the output so far is kept, and Run works', async ({ loaded }) => {
  const job = { grammar: 'root ::= [a-z ]{1900}', prompt: 'Tell a long story.', maxTokens: 1900 };
  await loaded.fill(job);
  await loaded.runButton.click();
  await expect(loaded.output).toHaveText(/^[a-z ]{5,}$/);
  await modelWorkers(loaded.page)[0].evaluate('setTimeout(close)');
  await expectFault(loaded, job, /Failed.*worker was ended\. Try again/);
  await expect(loaded.output).toHaveText(/^[a-z ]{5,}$/);
  expect(await loaded.run(yesOrNo)).toMatch(/^(yes|no)$/);
});

/** Run in a worker: its device is lost in the middle of the next pass. */
function loseGpu() {
  const { createCommandEncoder } = GPUDevice.prototype;
  GPUDevice.prototype.createCommandEncoder = function (...args) {
    this.destroy();
    return createCommandEncoder.apply(this, args);
  };
}

test('a lost GPU is reported, and Run then gives the same answer', async ({ visit, host, page }) => {
  const job = { grammar: 'root ::= [a-z]{6}', prompt: 'Go' };
  const playground = await visit({ model: host.serve('tiny', tinyCheckpoint()), device: 'webgpu' });
  const answer = await playground.run(job);
  await modelWorkers(page)[0].evaluate(loseGpu);
  await playground.run();
  await expectFault(playground, job, /Failed.*GPU was lost.*Try again/);
  expect(await playground.run()).toBe(answer);
});

test('NaN logits are reported, and another prompt works', async ({ visit, host }) => {
  // The embedding matrix comes first, and a byte's token is the byte. This row is the second byte of "é".
  const files = tinyCheckpoint();
  const weights = files.get(WEIGHTS) as Buffer;
  weights.writeFloatLE(NaN, 8 + weights.readUInt32LE() + 0xa9 * 64 * 4);

  const playground = await visit({ model: host.serve('tiny', files) });
  const job = { ...yesOrNo, prompt: 'Café?' };
  expect(await playground.run(job)).toBe('');
  await expectFault(playground, job, /Failed.*logit of NaN.*choose another model/);
  expect(await playground.run(yesOrNo)).toMatch(/^(yes|no)$/);
});

test('weights that are cut or are a web page are not kept, and Run then works', async ({
  visit,
  host,
  page,
}) => {
  const withoutWeights = tinyCheckpoint();
  withoutWeights.delete(WEIGHTS);
  const playground = await visit({ model: host.serve('tiny', withoutWeights) });
  await playground.run(yesOrNo);
  await expectFault(playground, yesOrNo, /is a web page, not a model file\. Check/);

  host.serve('tiny', new Map([[WEIGHTS, Buffer.from('<!doctype html><title>Sign in</title>')]]));
  await playground.run();
  await expectFault(playground, yesOrNo, /model\.safetensors .* not kept: try again/);

  host.serve('tiny', tinyCheckpoint());
  host.stalled = /safetensors$/;
  await playground.runButton.click();
  await expect(page.getByText(/^\d+ kB of 40\d kB$/)).toBeVisible();
  host.server.closeAllConnections();
  await expectFault(playground, yesOrNo, /broke off .* Try again/);

  host.stalled = undefined;
  expect(await playground.run()).toMatch(/^(yes|no)$/);
});

test("a runtime's file that cannot be had is blamed on the download", async ({ visit, host, network }) => {
  const playground = await visit({ model: host.serve('tiny', tinyCheckpoint()) });
  const words = /runtime could not be downloaded.*Check the connection/;
  network.unavailable = /\/ort\.wasm\./;
  await playground.run(yesOrNo);
  await expectFault(playground, yesOrNo, words);

  network.unavailable = undefined;
  network.files.set(assetPath('ort-wasm-simd-threaded-'), '<!doctype html>');
  await playground.run();
  await expectFault(playground, yesOrNo, words);

  network.files.clear();
  expect(await playground.run()).toMatch(/^(yes|no)$/);
});

test("a runtime's file that never comes ends the load", async ({ visit, host, network }) => {
  const playground = await visit({ model: host.serve('tiny', tinyCheckpoint()) });
  // In the worker, ten minutes pass in three seconds.
  const hurry = 'self.setTimeout = ((wait) => (then, ms) => wait(then, ms === 6e5 ? 3e3 : ms))(setTimeout);';
  const script = assetPath('inference-');
  network.files.set(script, hurry + (await (await fetch(new URL(script, network.url))).text()));
  for (const [file, words] of [
    [/\/open-model-/, /runtime could not be downloaded.*its script/],
    [/\/ort\.wasm\./, /runtime could not be downloaded.*its script/],
    [/\.wasm$/, /runtime could not be downloaded.*timeout/],
  ]) {
    network.unanswered = file;
    await playground.run(yesOrNo);
    await expectFault(playground, yesOrNo, words);
  }

  network.unanswered = undefined;
  network.files.clear();
  expect(await playground.run()).toMatch(/^(yes|no)$/);
});

test('storage that fills during a download is reported, and Run works once there is room', async ({
  visit,
  host,
  network,
  page,
}) => {
  // These weights are larger than their configuration implies, so no check beforehand refuses them.
  const files = tinyCheckpoint({ config: { num_hidden_layers: 1, dtype: 'float16' } });
  const playground = await visit({ model: host.serve('tiny', files) });
  const devtools = await page.context().newCDPSession(page);
  const { origin } = new URL(network.url);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 3e5 });
  await playground.run(yesOrNo);
  await expectFault(playground, yesOrNo, /Could not store .* Free some space/);

  await devtools.send('Storage.overrideQuotaForOrigin', { origin });
  expect(await playground.run()).toMatch(/^(yes|no)$/);
});
