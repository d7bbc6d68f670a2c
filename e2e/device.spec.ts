import { devices } from '@playwright/test';
import { tinyCheckpoint } from '../src/model/testing/tiny-checkpoint.ts';
import { expectAccessible } from './support/axe.ts';
import { expect } from './support/fixtures.ts';
import { openManager, test } from './support/models.ts';
import { assetPath, modelWorkers } from './support/page-engine.ts';

const letters = { grammar: 'root ::= [a-z]{6}', prompt: 'Go' };

/** Run in a worker: its device is lost in the middle of the next pass. */
function loseGpu() {
  const { createCommandEncoder } = GPUDevice.prototype;
  GPUDevice.prototype.createCommandEncoder = function (...args) {
    this.destroy();
    return createCommandEncoder.apply(this, args);
  };
}

/** Run in a worker: the software adapter passes for hardware. */
function disguiseGpu() {
  Object.defineProperty(GPUAdapter.prototype, 'info', { value: { vendor: 'Acme' } });
}

test('a chosen GPU that is lost offers the CPU, which gives the same answer', async ({
  visit,
  host,
  page,
}) => {
  const playground = await visit({ model: host.serve('tiny', tinyCheckpoint()) });
  const manager = await openManager(page);
  await manager.dialog.getByRole('radio', { name: 'GPU', exact: true }).check();
  await manager.close();
  const answer = await playground.run(letters);
  await expect(page.getByText('Loaded on GPU')).toBeVisible();

  await modelWorkers(page)[0].evaluate(loseGpu);
  await playground.run();
  await expect(playground.status).toContainText(/Failed.*GPU was lost/);
  await page.getByRole('button', { name: 'Use the CPU' }).click();
  await expect(page.getByText('Loaded on CPU')).toBeVisible();
  await expect(playground.output).toHaveText(answer);
  expect(new URL(page.url()).searchParams.get('device')).toBe('wasm');
});

test('a model leaves a faulty GPU by itself, and the page says why', async ({
  visit,
  host,
  network,
  page,
}) => {
  await network.prefix(assetPath('inference-'), `(${disguiseGpu})(); (${loseGpu})();`);
  const playground = await visit({ model: host.serve('tiny', tinyCheckpoint()) });
  expect(await playground.run(letters)).toMatch(/^[a-z]{6}$/);
  await expect(page.getByText(/The model runs on the CPU\. .*GPU was lost/)).toBeVisible();
  await expect(page.getByText('Loaded on CPU')).toBeVisible();
});

test('"Test this device" gives a report, and fetches no model', async ({ visit, network, page }) => {
  // The software adapter would take minutes.
  await network.prefix(assetPath('inference-'), 'delete WorkerNavigator.prototype.gpu;');
  await visit();
  const manager = await openManager(page);
  await manager.press('Test this device');
  await expect(manager.dialog.getByRole('textbox', { name: 'Device report' })).toHaveValue(
    /Models run on the CPU.*Chrome.*threads work: yes.*CPU speed: [^\n]*\d.*GPU: none/s,
    { timeout: 120_000 },
  );
  await expectAccessible(page);
  expect(network.requested.filter((path) => path.startsWith('/hub'))).toEqual([]);
});

test.describe('on a phone', () => {
  test.use({ userAgent: devices['Pixel 7'].userAgent });

  test('the models and the context are ones that a tab holds', async ({ visit, host, page }) => {
    const playground = await visit();
    await expect(playground.model).toHaveValue(/SmolLM2-360M/);
    await expect(playground.model).not.toContainText('1.7B');

    const files = tinyCheckpoint({ config: { max_position_embeddings: 8192 } });
    await visit({ model: host.serve('tiny', files) });
    await playground.run({ ...letters, prompt: 'word '.repeat(3000) });
    await expect(playground.status).toContainText(/2,?048/);
    const manager = await openManager(page);
    await expect(manager.row('SmolLM2 1.7B')).toContainText('more than a phone');
  });
});
