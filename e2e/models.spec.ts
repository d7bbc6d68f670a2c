import { mkdir } from 'node:fs/promises';
import { tinyCheckpoint, writeTinyCheckpoint } from '../src/backends/testing/tiny-checkpoint.ts';
import { tinyMlcModel } from '../src/backends/testing/tiny-mlc-model.ts';
import { expectAccessible } from './support/axe.ts';
import { expect } from './support/fixtures.ts';
import { openManager, test } from './support/models.ts';

const yesOrNo = { grammar: 'root ::= "yes" | "no"', prompt: 'Is it?' };

test('a model is added, downloaded, cancelled, kept and deleted', async ({ visit, host, network, page }) => {
  const url = host.serve('tuned', tinyCheckpoint());
  const playground = await visit();
  await page.evaluate(() => {
    navigator.storage.persist = async () => (document.body.dataset.askedToPersist = 'yes') === 'yes';
  });
  const manager = await openManager(page);
  const row = manager.row(url);
  await expect(manager.row('SmolLM2 135M')).toContainText(/271 MB\s+Not stored/);
  await expect(manager.row('Qwen3 4B')).toContainText('Needs a GPU');
  await manager.add('me/tuned-GGUF');
  await expect(manager.dialog.getByRole('alert')).toContainText('base model');
  await manager.add(url);
  await expect(row).toContainText('Not stored');
  await expect(playground.model).toHaveValue(url);
  expect([...host.requested, ...network.requested.filter((path) => path.startsWith('/hub'))]).toEqual([]);

  host.stalled = /model\.safetensors$/;
  await manager.press(`Download ${url}`);
  await expect(row).toContainText(/\d+ kB of 40\d kB/);
  await expect(page.locator('body')).toHaveAttribute('data-asked-to-persist');
  await expectAccessible(page);
  await manager.press(`Cancel ${url}`);
  await expect(row).toContainText(/Partly stored.*Lacks model\.safetensors\./s);
  host.stalled = undefined;
  await manager.press(`Download ${url}`);
  await expect(row).toContainText(/40\d kB\s+Stored/);
  await manager.add('me/not-yet');
  await expect(manager.row('me/not-yet')).toContainText('Not stored');

  host.requested.length = 0;
  await visit();
  await expect(playground.model).toContainText('me/not-yet');
  await playground.model.selectOption(url);
  expect(await playground.run(yesOrNo)).toMatch(/^(yes|no)$/);
  expect(host.requested).toEqual([]);

  await openManager(page);
  await manager.press(`Delete ${url}`);
  await manager.press(`Really delete ${url}`);
  await expect(row).toHaveCount(0);
  await expect(playground.model).toHaveValue(/SmolLM2-360M/);
  await manager.add(url);
  await expect(row).toContainText('Not stored');
});

test('a local folder, and a model in the first layout of the store, run with no host', async ({
  visit,
  network,
  page,
}, info) => {
  network.unavailable = /^\/hub\//;
  const playground = await visit();
  const files = [...tinyCheckpoint()].map(([name, bytes]) => [name, bytes.toString('base64')]);
  await page.evaluate(async (present) => {
    let folder = await navigator.storage.getDirectory();
    for (const name of `bridle/v1/files/${encodeURIComponent(location.host)}/hub/me/old/resolve/main`.split(
      '/',
    )) {
      folder = await folder.getDirectoryHandle(name, { create: true });
    }
    const absent = ['generation_config.json', 'chat_template.jinja', 'model.safetensors.index.json'];
    for (const [name, base64] of [...present, ...absent.map((name) => [`${name}.absent`, btoa('404')])]) {
      const writer = await (await folder.getFileHandle(name, { create: true })).createWritable();
      await writer.write(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
      await writer.close();
    }
  }, files);

  const folder = info.outputPath('my run');
  await mkdir(folder, { recursive: true });
  await writeTinyCheckpoint(folder, { shards: 2 });
  const manager = await openManager(page);
  await expect(manager.row('me/old')).toContainText(/kB\s+Stored/);
  await manager.chooseFolder(folder);
  await expect(playground.model).toHaveValue('folder:my run');

  await visit();
  for (const id of ['folder:my run', 'me/old']) {
    await playground.model.selectOption(id);
    expect(await playground.run(yesOrNo)).toMatch(/^(yes|no)$/);
    await expect(page.getByText('Loaded on CPU')).toBeVisible();
  }
});

test('too little space is told before the weights are fetched', async ({ visit, host, network, page }) => {
  const session = await page.context().newCDPSession(page);
  await session.send('Storage.overrideQuotaForOrigin', {
    origin: new URL(network.url).origin,
    quotaSize: 300e6,
  });
  const url = host.serve('large', tinyCheckpoint({ config: { num_hidden_layers: 5000 } }));
  const playground = await visit({ model: url });
  await playground.run(yesOrNo);
  await expect(playground.status).toContainText(/needs 615 MB of storage and \d+ MB is free/);
  await expect(page.getByRole('button', { name: 'Try SmolLM2 135M' })).toBeVisible();
  expect(host.requested).not.toContain('/large/model.safetensors');

  const manager = await openManager(page);
  await expect(manager.row('SmolLM2 360M')).toContainText('Needs 726 MB of storage');
});

test('with no storage a model still runs, and the page says so', async ({ visit, host, page }) => {
  // Runs before the script of the page and of each worker.
  const deny = `StorageManager.prototype.getDirectory = () => Promise.reject(new DOMException('', 'SecurityError'));`;
  await page.addInitScript(deny);
  await page.route('**/inference-*.js', async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: deny + (await response.text()) });
  });
  const playground = await visit({ model: host.serve('tiny', tinyCheckpoint()) });
  await expect(page.getByText('This browser allows no storage')).toBeVisible();
  expect(await playground.run(yesOrNo)).toMatch(/^(yes|no)$/);
  await playground.run({ ...yesOrNo, contextSize: 100 });
  expect(host.requested.filter((path) => path.endsWith('.safetensors'))).toHaveLength(2);

  const manager = await openManager(page);
  await expect(manager.dialog).toContainText('Run still works');
  await expect(manager.dialog.getByRole('button', { name: 'Download' })).toHaveCount(0);
});

test("an MLC model comes from one's own host alone, and web-llm finds it stored", async ({
  visit,
  host,
  page,
}) => {
  const url = host.serve('tuned-MLC', tinyMlcModel());
  const playground = await visit({ model: url });
  const manager = await openManager(page);
  await manager.press(`Download ${url}`);
  await expect(manager.row(url)).toContainText(/kB\s+Stored/);
  await manager.close();

  // The real web-llm gets as far as starting the library, which here is an empty module.
  host.requested.length = 0;
  await playground.run(yesOrNo);
  await expect(playground.status).toContainText(/could not be loaded \(.*memory/i);
  expect(host.requested).toEqual([]);
});
