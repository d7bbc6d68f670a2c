import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { TEST_MODEL } from '../../src/hub/catalogue.ts';
import { ISOLATION } from '../../src/ui/offline/isolation-headers.ts';
import { tinyAs } from '../support/models.ts';
import { expectThreads } from '../support/page-engine.ts';
import { CHECKOUT, documentedPolicy, expect, test } from './fixtures.ts';

const QUESTION = `grammar='root ::= "It is " ("Paris" | "Rome") "."' prompt="What is the capital of France?"`;

test('from another origin and under the strict policy, two playgrounds generate on one model', async ({
  page,
  embed,
  cdn,
  hub,
}) => {
  const tag = (id: string) =>
    `<bridle-playground id="${id}" model="${TEST_MODEL}" hub="${hub.url}" ${QUESTION}></bridle-playground>`;
  const refusals: string[] = [];
  page.on(
    'console',
    (message) => /Content.Security.Policy/i.test(message.text()) && refusals.push(message.text()),
  );
  await embed(`${tag('a')}${tag('b')}<div id="away"></div>`, {
    policy: await documentedPolicy(cdn.url, hub.url),
    headers: ISOLATION,
  });
  const address = page.url();
  const [a, b] = [page.locator('#a'), page.locator('#b')];
  const loads = () => cdn.requested.filter((path) => path.includes('/inference-')).length;

  await test.step('nothing of a model is fetched until asked', async () => {
    await expect(page.getByText('No problems')).toHaveCount(2);
    expect(hub.requested).toEqual([]);
    expect(cdn.requested.filter((path) => /inference|cpu-thread|web-llm/.test(path))).toEqual([]);
  });

  await test.step('run() gives the result, after the events', async () => {
    const seen = await a.evaluate(async (element) => {
      const seen = { streamed: '', announced: '' };
      element.addEventListener('tokens', ({ detail }) => (seen.streamed += detail.text));
      element.addEventListener('result', ({ detail }) => (seen.announced = detail.text));
      const { text, finishReason } = await element.run();
      return { ...seen, text, finishReason };
    });
    const text = 'It is Paris.';
    expect(seen).toEqual({ streamed: text, announced: text, text, finishReason: 'stop' });
    await expect(a.getByRole('region', { name: 'Output' })).toHaveText(text);
  });

  await test.step('the second shares the model, and runs what was set just before', async () => {
    const value = await b.evaluate(async (element) => {
      element.schema = { type: 'object', properties: { big: { type: 'boolean' } }, required: ['big'] };
      return (await element.run()).value;
    });
    expect(value).toEqual({ big: expect.any(Boolean) });
    expect(loads()).toBe(1);
    // A checker each, and the model's.
    await expectThreads(page, 3);
  });

  await test.step('it runs a Lark grammar', async () => {
    const text = await b.evaluate(async (element) => {
      element.setAttribute('lark', 'start: "It is " CITY "."\nCITY: /Rome|Paris/');
      return (await element.run()).text;
    });
    expect(text).toBe('It is Paris.');
  });

  await test.step('stop() rejects the run, and the next one works', async () => {
    const outcomes = await a.evaluate(async (element) => {
      element.regex = '[a-z ]{900}';
      element.addEventListener('tokens', () => element.stop(), { once: true });
      const stopped = await element.run().catch((error) => error.name);
      const replaced = element.run().catch((error) => error.name);
      element.regex = 'Paris';
      const { text } = await element.run();
      return [stopped, await replaced, text];
    });
    expect(outcomes).toEqual(['AbortError', 'AbortError', 'Paris']);
  });

  await test.step('a move keeps the answer and the model, and removing the last frees it', async () => {
    const workerCount = page.workers().length;
    await b.evaluate((element) => element.remove());
    await a.evaluate((element) => document.querySelector('#away').append(element));
    await expect.poll(() => page.workers().length).toBe(workerCount - 1);
    await expect(a.getByRole('region', { name: 'Output' })).toHaveText('Paris');
    expect(await a.evaluate(async (element) => (await element.run()).text)).toBe('Paris');
    expect(loads()).toBe(1);
    await a.evaluate((element) => element.remove());
    await expect.poll(() => page.workers().length).toBe(0);
  });

  expect(refusals).toEqual([]);
  expect(page.url()).toBe(address);
  expect(await page.evaluate(() => [localStorage.length, sessionStorage.length])).toEqual([0, 0]);
});

test('a policy that blocks the workers is named in the error', async ({ page, embed, cdn, hub }) => {
  const policy = (await documentedPolicy(cdn.url, hub.url)).replace(/worker-src[^;]+/, "worker-src 'self'");
  await embed(`<bridle-playground hub="${hub.url}" ${QUESTION}></bridle-playground>`, { policy });
  await expect(page.getByRole('region', { name: 'Problems' })).toContainText('worker-src');
  const failure = await page.locator('bridle-playground').evaluate((element) => element.run().catch(String));
  expect(failure).toMatch(/worker-src in the Content-Security-Policy/);
});

test("the site's exported tag generates on another site, and from disk", async ({
  page,
  visit,
  embed,
  host,
}, info) => {
  const playground = await visit({ model: TEST_MODEL });
  const grammar = String.raw`root ::= "<P> & \"l'é日\""`;
  await playground.fill({ grammar, prompt: 'Say it.' });
  await page.getByRole('button', { name: 'Export' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('tab', { name: 'HTML tag' }).click();
  await expect(dialog.getByRole('textbox')).toHaveValue(/<script/);
  const tag = await dialog.getByRole('textbox').inputValue();

  const hub = host.serve('hub', tinyAs(TEST_MODEL));
  const file = info.outputPath('playground.html');
  await writeFile(file, `${tag}<bridle-editor grammar="root ::= missing"></bridle-editor>`);
  for (const open of [() => embed(tag, { script: false }), () => page.goto(pathToFileURL(file).href)]) {
    await open();
    await expect(page.locator('bridle-playground')).toContainText('No problems');
    await page.locator('bridle-playground').evaluate((element, url) => (element.hub = url), hub);
    expect(await playground.run()).toBe(`<P> & "l'é日"`);
  }
  await expect(page.locator('bridle-editor')).toContainText('is not defined');

  // element.js shares the site's worker and runtimes, and adds no copy of them.
  const files = await readdir(join(CHECKOUT, 'dist/app'), { recursive: true });
  expect(files.filter((name) => /cpu-thread-|web-llm-|inference-/.test(name))).toHaveLength(3);
});
