import { tinyCheckpoint } from '../../src/model/testing/tiny-checkpoint.ts';
import { expect } from '../support/fixtures.ts';
import { test } from '../support/models.ts';
import { assetPath, modelWorkers } from '../support/page-engine.ts';
import type { Job, Playground } from '../support/playground.ts';

// A tiny checkpoint stands in where the fault lies in the files.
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
  await expectFault(loaded, job, /Failed.*4,?096.*Shorten it, or raise "Context size"/);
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

test('NaN logits are reported, and another prompt works', async ({ visit, host }) => {
  // The embedding matrix comes first, and a byte's token is the byte. This row is the second byte of "é".
  const files = tinyCheckpoint();
  const weights = files.get(WEIGHTS) as Buffer;
  weights.writeFloatLE(NaN, 8 + weights.readUInt32LE() + 0xa9 * 64 * 4);

  const playground = await visit({ model: host.serve('tiny', files) });
  const job = { ...yesOrNo, prompt: 'Café?' };
  expect(await playground.run(job)).toBe('');
  await expectFault(playground, job, /Failed.*logit of NaN.*choose another/);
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

test("a runtime's file that fails or never comes is blamed on the download", async ({
  visit,
  host,
  network,
}) => {
  const playground = await visit({ model: host.serve('tiny', tinyCheckpoint()), device: 'webgpu' });
  network.unavailable = /\/open-runner-/;
  await playground.run(yesOrNo);
  await expectFault(playground, yesOrNo, /runtime could not be downloaded.*Check the connection/);

  network.unavailable = undefined;
  network.unanswered = /\/open-runner-/;
  // In the worker, ten minutes pass in three seconds.
  const hurry = 'self.setTimeout = ((wait) => (then, ms) => wait(then, ms === 6e5 ? 3e3 : ms))(setTimeout);';
  await network.prefix(assetPath('inference-'), hurry);
  await playground.run();
  await expectFault(playground, yesOrNo, /runtime could not be downloaded.*its script/);

  network.unanswered = undefined;
  network.files.clear();
  expect(await playground.run()).toMatch(/^(yes|no)$/);
});

test('where its threads cannot start, the model runs without them', async ({
  visit,
  host,
  network,
  page,
}) => {
  network.unavailable = /\/cpu-thread-/;
  const playground = await visit({ model: host.serve('tiny', tinyCheckpoint()) });
  expect(await playground.run(yesOrNo)).toMatch(/^(yes|no)$/);
  // The checker's and the model's.
  await expect.poll(() => page.workers().length).toBe(2);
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
