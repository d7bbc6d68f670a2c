import { tinyCheckpoint } from '../src/model/testing/tiny-checkpoint.ts';
import { TEST_MODEL } from '../src/hub/catalogue.ts';
import { expect } from './support/fixtures.ts';
import { serveTinyAs, test } from './support/models.ts';

// Loading is the same for any checkpoint, so these use a tiny one. The shared page loads the real model.
const yesOrNo = { grammar: 'root ::= "yes" | "no"', prompt: 'Is Paris the capital of France?' };

test('a download can be cancelled and run again, and is then kept', async ({ visit, host, page }) => {
  host.stalled = /model\.safetensors$/;
  const playground = await visit({ model: host.serve('tiny', tinyCheckpoint()) });
  await playground.fill(yesOrNo);
  await playground.runButton.click();
  await expect(page.getByText(/^\d+ kB of 40\d kB$/)).toBeVisible();
  await expect(page.getByRole('progressbar')).toBeVisible();

  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(playground.status).toContainText('Cancelled');
  host.stalled = undefined;
  expect(await playground.run()).toMatch(/^(yes|no)$/);

  // Another context size loads the model again, this time with no host to ask.
  host.requested.length = 0;
  const job = { grammar: 'root ::= [a-z]{100}', prompt: 'Go', maxTokens: 100, contextSize: 60 };
  expect(await playground.run(job)).toMatch(/^[a-z]{100}$/);
  await expect(playground.status).toContainText(/Cut short.*fit the context/);
  expect(host.requested).toEqual([]);
});

test('a default model that cannot be had is explained, and the next is offered', async ({
  visit,
  network,
  page,
}) => {
  network.unavailable = /^\/hub\/.*SmolLM2-360M/;
  serveTinyAs(network, TEST_MODEL);
  const playground = await visit({ device: 'wasm' });
  expect(await playground.run(yesOrNo)).toBe('');
  await expect(playground.status).toContainText(/Model unavailable.*SmolLM2-360M.*503/);

  await page.getByRole('button', { name: 'Try SmolLM2 135M · 271 MB' }).click();
  expect(await playground.finished()).toMatch(/^(yes|no)$/);
  await expect(playground.model).toHaveValue(TEST_MODEL);
  expect(new URL(page.url()).searchParams.get('model')).toBe(TEST_MODEL);
});
