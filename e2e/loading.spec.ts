import { TEST_MODEL } from '../src/models/catalogue.ts';
import { expect, test } from './support/fixtures.ts';
import { LOADING } from './support/playground.ts';

const yesOrNo = { grammar: 'root ::= "yes" | "no"', prompt: 'Is Paris the capital of France?' };
const WEIGHTS = /model\.safetensors$/;

test('a download can be cancelled and run again, and is then kept', async ({ visit, network, page }) => {
  network.stalled = WEIGHTS;
  const playground = await visit({ model: TEST_MODEL });
  await playground.fill(yesOrNo);
  await playground.runButton.click();
  await expect(page.getByText(/^\d\d MB of 271 MB$/)).toBeVisible(LOADING);
  await expect(page.getByRole('progressbar')).toBeVisible();

  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(playground.status).toContainText('Cancelled');
  network.stalled = undefined;
  expect(await playground.run()).toMatch(/^(yes|no)$/);

  // Another context size loads the model again, this time with no hub to ask.
  network.unavailable = /^\/hub\//;
  const job = { ...yesOrNo, grammar: 'root ::= [a-z]{100}', contextSize: 48 };
  expect(await playground.run(job)).toMatch(/^[a-z]{100}$/);
  await expect(playground.status).toContainText(/Cut short.*fit the context/);
});

test('a default model that cannot be had is explained, and the next is offered', async ({
  visit,
  network,
  page,
}) => {
  network.unavailable = /^\/hub\/.*SmolLM2-360M/;
  const playground = await visit({ device: 'wasm' });
  expect(await playground.run(yesOrNo)).toBe('');
  await expect(playground.status).toContainText(/Model unavailable.*SmolLM2-360M.*503/);

  await page.getByRole('button', { name: 'Try SmolLM2 135M · 271 MB' }).click();
  expect(await playground.finished()).toMatch(/^(yes|no)$/);
  await expect(playground.model).toHaveValue(TEST_MODEL);
  expect(new URL(page.url()).searchParams.get('model')).toBe(TEST_MODEL);
});
