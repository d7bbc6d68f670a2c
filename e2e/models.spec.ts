import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { tinyCheckpoint, writeTinyCheckpoint } from '../src/model/testing/tiny-checkpoint.ts';
import { tinyMlcModel } from '../src/model/testing/tiny-mlc-model.ts';
import { expectAccessible } from './support/axe.ts';
import { expect } from './support/fixtures.ts';
import { openManager, serveTinyAs, test } from './support/models.ts';
import { playgroundOn } from './support/playground.ts';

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
  await manager.add('tuned');
  await expect(manager.dialog.getByRole('alert')).toContainText('Give a Hugging Face id');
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

  const folder = await writeTinyCheckpoint(info.outputPath('my run'), { shards: 2 });
  const manager = await openManager(page);
  await expect(manager.row('me/old')).toContainText(/kB\s+Stored/);
  await manager.chooseFolder(folder);
  await expect(manager.row('my run')).toContainText(/kB\s+Stored/);
  await expect(playground.model).toHaveValue('folder:my run');

  await visit();
  for (const id of ['folder:my run', 'me/old']) {
    await playground.model.selectOption(id);
    expect(await playground.run(yesOrNo)).toMatch(/^(yes|no)$/);
    await expect(page.getByText('Loaded on CPU')).toBeVisible();
  }
});

test('an unusable folder with the name of a stored one leaves that one working', async ({
  visit,
  page,
}, info) => {
  const playground = await visit();
  const manager = await openManager(page);
  const row = manager.row('run (folder)');
  await manager.chooseFolder(await writeTinyCheckpoint(info.outputPath('good/run')));
  await expect(row).toContainText(/kB\s+Stored/);

  const withFile = async (name: string, text: string) => {
    const folder = await writeTinyCheckpoint(info.outputPath(`with ${name}/run`));
    await writeFile(join(folder, name), text);
    return folder;
  };
  for (const [folder, words] of [
    [await writeTinyCheckpoint(info.outputPath('other/run'), { config: { model_type: 'mamba' } }), /mamba/],
    [await withFile('model.safetensors', 'cut short'), /model\.safetensors/],
    // Only a run shows this fault.
    [await withFile('chat_template.jinja', '{{ raise_exception("No chats") }}'), /No chats/],
  ]) {
    await manager.chooseFolder(folder);
    await expect(row.getByRole('alert')).toContainText(words);
    await expect(row).toContainText(/kB\s+Stored.*The stored model of this name is kept/s);
  }

  await visit({ model: 'folder:run' });
  expect(await playground.run(yesOrNo)).toMatch(/^(yes|no)$/);
});

test('too little space is explained, and a smaller model offered', async ({ visit, host, network, page }) => {
  const records = [{ dataPath: 'params_shard_0.bin', nbytes: 1e14 }];
  const huge = tinyMlcModel().set('tensor-cache.json', Buffer.from(JSON.stringify({ records })));
  const url = host.serve('huge-MLC', huge);
  await page.addInitScript(() => {
    navigator.storage.estimate = async () => ({ usage: 50e6, quota: 350e6 });
  });
  const playground = await visit({ model: url });
  await playground.run(yesOrNo);
  await expect(playground.status).toContainText(/needs 100000.0 GB of storage and .* is free/);
  await expect(page.getByRole('button', { name: 'Try SmolLM2 135M' })).toBeVisible();
  expect(host.requested).not.toContain('/huge-MLC/params_shard_0.bin');

  const manager = await openManager(page);
  await expect(manager.dialog).toContainText('50 MB used, 300 MB free');
  await expect(manager.row('SmolLM2 360M')).toContainText('Needs 726 MB of storage');

  // The room may still run out midway: these weights are larger than their configuration implies.
  const session = await page.context().newCDPSession(page);
  await session.send('Storage.overrideQuotaForOrigin', {
    origin: new URL(network.url).origin,
    quotaSize: 3e5,
  });
  await manager.add(
    host.serve('tiny', tinyCheckpoint({ config: { num_hidden_layers: 1, dtype: 'float16' } })),
  );
  await manager.row('/tiny/').getByRole('button', { name: 'Download' }).click();
  await expect(manager.row('/tiny/')).toContainText(/Could not store .* Free some space/);
});

test('with site data blocked a model still runs, and the page says so', async ({
  playwright,
  launchOptions,
  site,
  host,
}, info) => {
  const BLOCK = 2;
  await mkdir(info.outputPath('Default'), { recursive: true });
  const preferences = { profile: { default_content_setting_values: { cookies: BLOCK } } };
  await writeFile(info.outputPath('Default/Preferences'), JSON.stringify(preferences));
  const context = await playwright.chromium.launchPersistentContext(info.outputDir, launchOptions);
  try {
    const [page] = context.pages();
    await page.goto(`${site}?model=${host.serve('tiny', tinyCheckpoint())}`);
    await expect(page.getByText('This browser allows no storage')).toBeVisible();
    expect(await playgroundOn(page).run(yesOrNo)).toMatch(/^(yes|no)$/);

    const manager = await openManager(page);
    await expect(manager.dialog).toContainText('Run still works');
    await expect(manager.dialog.getByRole('button', { name: 'Download' })).toHaveCount(0);
  } finally {
    await context.close();
  }
});

test("an MLC model comes from one's own host alone, is found stored, and on failing offers our runtime", async ({
  visit,
  host,
  network,
  page,
}) => {
  const url = host.serve('tuned-MLC', tinyMlcModel());
  const playground = await visit({ model: url });
  const manager = await openManager(page);
  await manager.press(`Download ${url}`);
  await expect(manager.row(url)).toContainText(/kB\s+Stored/);
  await manager.close();

  // The real web-llm gets as far as the library's memory, which this empty module lacks.
  host.requested.length = 0;
  await playground.run(yesOrNo);
  await expect(playground.status).toContainText(/could not be loaded \(.*'buffer'/);
  expect(host.requested).toEqual([]);

  serveTinyAs(network, 'HuggingFaceTB/SmolLM2-360M-Instruct');
  await page.getByRole('button', { name: /^Try SmolLM2 360M.* without web-llm/ }).click();
  expect(await playground.finished()).toMatch(/^(yes|no)$/);
});
