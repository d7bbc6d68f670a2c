import { tinyCheckpoint } from '../src/model/testing/tiny-checkpoint.ts';
import { tinyMlcModel } from '../src/model/testing/tiny-mlc-model.ts';
import { tinyModelGguf } from '../src/model/weights/testing/checkpoint-gguf.ts';
import { TEST_MODEL } from '../src/hub/catalogue.ts';
import { expectAccessible } from './support/axe.ts';
import { expect } from './support/fixtures.ts';
import { openManager } from './support/models.ts';
import { comeBackTo, evict, openTab, pull, storedUrls, tabOn, test } from './support/offline.ts';
import { expectThreads } from './support/page-engine.ts';
import { startSite } from './support/site.ts';
import { builtSite, nextBuild } from './support/static-host.ts';

const yesOrNo = { grammar: 'root ::= "yes" | "no"', prompt: 'Is it?' };

function withHub(hub: string) {
  const site = builtSite();
  const page = `${site.get('index.html')}`.replace('</head>', `<meta name="bridle-hub" content="${hub}">$&`);
  return site.set('index.html', Buffer.from(page));
}

test('after one load, the real model generates in a new browser with every server stopped', async ({
  host,
  restartBrowser,
}) => {
  const hub = await startSite();
  const url = host.put('/tools/bridle/', withHub('/hub'));
  const job = { grammar: 'root ::= "Paris" | "Rome" | "Oslo"', prompt: 'What is the capital of France?' };
  try {
    host.hub = hub.url;
    const first = await openTab(await restartBrowser(), `${url}?model=${TEST_MODEL}`);
    expect(await first.run(job)).toBe('Paris');
    await expect(first.bar).toContainText('Ready offline');
    expect(await first.page.evaluate(() => crossOriginIsolated)).toBe(true);
  } finally {
    hub.stop();
    host.stop();
  }

  // The address that the installed app opens, which names no model.
  const { bar, run, status } = await openTab(await restartBrowser(), url);
  await expect(bar).toContainText('Ready offline This device holds the page and SmolLM2 135M');
  expect(await run(job)).toBe('Paris');
  await expect(status).toContainText('Complete');
});

test('a first visit is installable, fetches no runtime, and leaves the whole editor working offline', async ({
  host,
  restartBrowser,
}) => {
  const site = builtSite();
  const url = host.put('/a/b/', site);
  const context = await restartBrowser();
  const origins = new Set<string>();
  context.on('request', (request) => origins.add(new URL(request.url()).origin));
  const { page, bar, kind, regex, problems, button, dialog } = await openTab(context, url);
  await expect(bar).toContainText('Editor works offline To generate offline too, download SmolLM2 360M');

  const devtools = await context.newCDPSession(page);
  expect(await devtools.send('Page.getInstallabilityErrors')).toEqual({ installabilityErrors: [] });
  const { errors, manifest } = await devtools.send('Page.getAppManifest');
  expect([errors, manifest.startUrl, manifest.scope]).toEqual([[], url, url]);
  for (const { src, sizes } of JSON.parse(`${site.get('manifest.webmanifest')}`).icons) {
    const png = site.get(src);
    expect(`${png?.toString('latin1', 1, 4)} ${png?.readUInt32BE(16)}x${png?.readUInt32BE(20)}`).toBe(
      `PNG ${sizes}`,
    );
  }

  const unfetched = [...site.keys()].filter(
    (path) => path.startsWith('assets/') && !host.requested.includes(`/a/b/${path}`),
  );
  expect(unfetched).toEqual([expect.stringMatching(/^assets\/web-llm-/)]);
  expect([...origins]).toEqual([new URL(url).origin]);

  host.stop();
  await page.getByRole('tab', { name: 'Diagram' }).click();
  await expect(page.getByRole('group', { name: 'Railroad diagram' })).toBeVisible();
  await page.getByRole('tab', { name: 'Problems' }).click();
  await kind('Regex').check();
  await regex.fill('(a');
  await expect(problems).toContainText(/group/i);
  await button('Export').click();
  await expect(dialog.getByText('JavaScript')).toBeVisible();

  for (const path of ['hub/me/tuned/resolve/main/config.json', 'models/tuned/', 'assets/gone.js']) {
    const status = (path: string) => fetch(path).then(({ status }) => status, String);
    expect(await page.evaluate(status, path)).toContain('Failed to fetch');
  }
  await expect(page.goto(`${url}models/tuned/`)).rejects.toThrow('ERR_CONNECTION_REFUSED');
});

test('"Ready offline" goes with any one file, names it, and comes back with the host', async ({
  host,
  context,
}) => {
  const model = host.put('/app/tiny/', tinyCheckpoint());
  const { page, bar, run } = await openTab(context, `${host.put('/app/', builtSite())}?model=${model}`);
  const manager = await openManager(page);
  await manager.press(`Download ${model}`);
  await expect(bar).toContainText('Ready offline');
  await manager.close();

  for (const file of [/cpu-thread-.*\.js/, /inference-.*\.js/, /index\.html/]) {
    host.stop();
    await evict(page, file);
    await expect(bar).toContainText(new RegExp(`lacks ${file.source}`));
    await expect(bar).not.toContainText('Ready offline');
    await host.start();
    await comeBackTo(page);
    await expect(bar).toContainText('Ready offline');
  }

  host.stop();
  await page.reload();
  expect(await run(yesOrNo)).toMatch(/^(yes|no)$/);
  await evict(page, /^tokenizer\.json$/);
  await expect(bar).toContainText('lacks tokenizer.json');
  await evict(page, /^model\.safetensors$/);
  await expect(bar).toContainText('lacks tokenizer.json, model.safetensors');
});

test('a service worker that arrives after the user has begun reloads nothing, and stores the runtimes', async ({
  host,
  context,
}) => {
  const model = host.put('/tiny/', tinyCheckpoint());
  host.hijacked = /inference-/;
  const page = await context.newPage();
  await page.goto(`${host.put('/app/', builtSite())}?model=${model}`);
  const { bar, run, output, prompt, button } = tabOn(page);
  await expect(bar).toContainText('Online only The page could not be stored');
  host.hijacked = undefined;
  const answer = await run(yesOrNo);
  expect(answer).toMatch(/^(yes|no)$/);
  await comeBackTo(page);
  await expect(bar).toContainText(/Ready offline.*After a reload, models can use every core/s);
  await expect(output).toHaveText(answer);
  expect((await storedUrls(page)).join()).not.toContain('web-llm-');

  await Promise.all([page.waitForEvent('load'), button('Reload').click()]);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  await expect(prompt).toHaveValue(yesOrNo.prompt);

  const mlc = host.put('/tiny-MLC/', tinyMlcModel());
  host.hijacked = /web-llm-/;
  const manager = await openManager(page);
  await manager.add(mlc);
  await manager.press(`Download ${mlc}`);
  await expect(bar).toContainText(/The runtime lacks web-llm.*no longer serves/);
  host.hijacked = undefined;
  await comeBackTo(page);
  await expect.poll(async () => (await storedUrls(page)).join()).toContain('/assets/web-llm-');
});

test('an update waits for the user, spares old tabs and other copies, drops old files and stays ready offline', async ({
  host,
  context,
}) => {
  const site = builtSite();
  const model = host.put('/tiny/', tinyCheckpoint());
  const url = `${host.put('/app/', site)}?model=${model}`;
  const tab = await openTab(context, url);
  await tab.run(yesOrNo);
  await expect(tab.bar).toContainText('Ready offline');
  const old = await openTab(context, url);
  const copy = await openTab(context, host.put('/app/copy/', site));
  await expect(copy.bar).toContainText('Ready offline');

  // As the first release left them. No later build lists them, or knows them as a runtime.
  await tab.page.evaluate(async () => {
    const cache = await caches.open(`bridle/v1 ${new URL('.', location.href)}`);
    for (const name of ['ort-wasm-simd-threaded-Bq3x9Zk1.wasm', 'ort.wasm.bundle.min-D4fGh7Lm.js'])
      await cache.put(`assets/${name}`, new Response('old'));
  });

  await tab.prompt.fill('Go on.');
  // Holds the run at its start, by keeping back what the page sends to its workers.
  await tab.page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    const held: (() => void)[] = [];
    Worker.prototype.postMessage = function (...args) {
      held.push(() => postMessage.apply(this, args));
    };
    addEventListener('release', () => {
      Worker.prototype.postMessage = postMessage;
      for (const send of held) send();
    });
  });
  await tab.runButton.click();
  host.put('/app/', nextBuild(site));
  await comeBackTo(tab.page);
  await expect(tab.update).toBeDisabled();
  await expectAccessible(tab.page);

  host.stop();
  await old.update.click();
  await expect(old.page).toHaveTitle(/^Next/);
  await expect(old.bar).toContainText('Ready offline');
  await expect(old.update).toHaveCount(0);
  await expect(tab.stopButton).toBeVisible();
  await tab.page.evaluate(() => dispatchEvent(new Event('release')));
  await tab.finished();
  await tab.page.getByRole('tab', { name: 'Diagram' }).click();
  await expect(tab.page.getByRole('group', { name: 'Railroad diagram' })).toBeVisible();
  await expect(tab.page).toHaveTitle(/^Bridle/);

  await old.page.close();
  await tab.update.click();
  await expect(tab.page).toHaveTitle(/^Next/);
  await expect(tab.prompt).toHaveValue('Go on.');
  expect(await tab.run(yesOrNo)).toMatch(/^(yes|no)$/);
  const assets = async () => (await storedUrls(tab.page)).filter((url) => url.includes('/app/assets/'));
  await expect.poll(async () => (await assets()).filter((url) => !url.includes('NEXT'))).toEqual([]);

  await copy.page.reload();
  await expect(copy.page).toHaveTitle(/^Bridle/);
  await expect(copy.bar).toContainText('Ready offline');
});

test('a hub tag that the host changes reaches returning visitors', async ({ host, context }) => {
  const { page, bar } = await openTab(context, host.put('/', builtSite()));
  await expect(bar).toContainText('Editor works offline');
  host.put('/', withHub('/mirror'));
  await expect(async () => {
    await page.reload();
    expect(await page.locator('meta[name="bridle-hub"]').count()).toBe(1);
  }).toPass();
});

test('on a host that sends no headers, a GGUF from another origin runs on threads, offline too', async ({
  host,
  modelHost,
  context,
}) => {
  const model = `${modelHost.serve('files', new Map([['tiny.gguf', (await tinyModelGguf()).bytes]]))}tiny.gguf`;
  const url = host.put('/app/', builtSite());
  const { page, bar, run } = await openTab(context, `${url}?model=${model}`);
  const answer = await run(yesOrNo);
  expect(answer).toMatch(/^(yes|no)$/);
  // The checker's and the model's.
  await expectThreads(page, 2);
  await expect(bar).toContainText('Ready offline');

  host.stop();
  modelHost.requested.length = 0;
  const again = await openTab(context, url);
  await expect(again.bar).toContainText('Ready offline');
  expect(await again.run(yesOrNo)).toBe(answer);
  await expectThreads(again.page, 2);
  expect(modelHost.requested).toEqual([]);
});

test('on a closed network over plain HTTP, a pulled model runs and the page says what is missing', async ({
  host,
  restartBrowser,
}) => {
  host.put('/tiny/', await pull(host.put('/source/', tinyCheckpoint({ shards: 2 }))));
  const url = host.put('/app/', builtSite()).replace('127.0.0.1', 'lan.test');
  const context = await restartBrowser([
    '--host-resolver-rules=MAP lan.test 127.0.0.1, MAP * ~NOTFOUND',
    '--no-proxy-server',
  ]);
  const page = await context.newPage();
  await page.goto(`${url}?model=/tiny/`);
  const { bar, run } = tabOn(page);
  await expect(bar).toContainText(/Online only .* need HTTPS or localhost\. .*on the CPU still work/);
  expect(await page.evaluate(() => ['gpu' in navigator, 'storage' in navigator])).toEqual([false, false]);
  expect(await run(yesOrNo)).toMatch(/^(yes|no)$/);
  const { dialog } = await openManager(page);
  await expect(dialog).toContainText(
    'WebGPU is not available here. GGUF files and checkpoints run on the CPU',
  );
  await expect(dialog).toContainText('lets the page store nothing. Run still works');
});

test('Run asks for persistent storage, and fetches no weights that exceed the quota', async ({
  host,
  context,
}) => {
  // Its configuration promises some 75 MB.
  const model = host.put('/big/', tinyCheckpoint({ config: { num_hidden_layers: 500 } }));
  const { page, bar, run, status } = await openTab(
    context,
    `${host.put('/app/', builtSite())}?model=${model}`,
  );
  await expect(bar).toContainText('Editor works offline');
  const devtools = await context.newCDPSession(page);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(model).origin, quotaSize: 30e6 });
  await page.evaluate(() => {
    navigator.storage.persist = async () => Boolean((document.body.dataset.askedToPersist = 'yes'));
  });

  await run(yesOrNo);
  await expect(status).toContainText(/needs \d\d MB of storage and the browser allows less/);
  expect(host.requested).not.toContain('/big/model.safetensors');
  await expect(page.locator('body')).toHaveAttribute('data-asked-to-persist');
  await expect(bar).not.toContainText('Ready offline');
});
