import { gzipSync } from 'node:zlib';
import { expectAccessible } from './support/axe.ts';
import { expect, test } from './support/fixtures.ts';
import { shellOn } from './support/shell.ts';
import { builtSite } from './support/static-host.ts';

test('the first screen loads at most 300 kB of gzipped script, and no runtime', async ({
  visit,
  network,
  site,
}) => {
  const { page, grammar, problems } = await visit();
  // A fault on screen shows that the worker has loaded.
  await grammar.fill('root ::= missing');
  await expect(problems).toContainText('missing');
  await page.waitForLoadState('networkidle');

  const paths = [...new Set(network.requested)];
  expect(paths.filter((path) => !/^\/\??$|\.(js|css|svg)$/.test(path))).toEqual([]);
  const scripts = paths.filter((path) => path.endsWith('.js'));
  expect(scripts.join()).toContain('/check-');
  expect(scripts.join()).not.toMatch(/\/(inference|open-model|open-runner|web-llm)[-.]/);
  let bytes = 0;
  for (const path of scripts)
    bytes += gzipSync(await (await fetch(new URL(path, site))).arrayBuffer()).length;
  console.log(`First screen: ${Math.round(bytes / 1000)} kB of gzipped script`);
  expect(bytes).toBeLessThanOrEqual(300_000);
});

test('no file of the site is over 10 MB', () => {
  const largest = Math.max(...[...builtSite().values()].map(({ length }) => length));
  console.log(`The site's largest file: ${largest} bytes`);
  expect(largest).toBeLessThanOrEqual(10e6);
});

test('axe finds nothing in light, in dark and at a phone’s width', async ({ visit }) => {
  const { page, button, grammar, prompt } = shellOn((await visit()).page);
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: 'dark' });
  await button('Examples').click();
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await page.setViewportSize({ width: 360, height: 740 });
  for (const name of ['Constraint', 'Test', 'Generate']) {
    await page.getByRole('tab', { name, exact: true }).click();
    await expect(page.getByRole('heading', { level: 2, name })).toBeVisible();
    await expectAccessible(page);
    expect(await page.locator('.bridle').evaluate((root) => root.scrollWidth)).toBe(360);
  }

  await page.getByRole('tab', { name: 'Constraint' }).click();
  await expect(prompt).toBeHidden();
  await grammar.fill('root ::= missing');
  await grammar.press('Control+Enter');
  await expect(prompt).toBeVisible();
  await expect(page.getByRole('tab', { name: 'Generate' })).toBeFocused();
});

test('the keyboard alone loads an example, undoes it, shares, resizes and reaches Run', async ({ visit }) => {
  const { page, button, grammar, dialog, runButton } = shellOn((await visit()).page);
  async function press(...keys: string[]) {
    for (const key of keys) await page.keyboard.press(key);
  }
  async function tabTo(target: typeof grammar) {
    const focused = () => target.evaluate((element) => element === document.activeElement);
    for (let count = 0; count < 60 && !(await focused()); count++) await press('Tab');
    await expect(target).toBeFocused();
  }

  await tabTo(button('Examples'));
  await press('Enter');
  await expect(page.getByRole('menuitem').first()).toBeFocused();
  await press('ArrowDown', 'Enter');
  await expect(grammar).toContainText('eight');
  await press('Control+z');
  await expect(grammar).toContainText('born');

  await tabTo(button('Share'));
  await press('Enter');
  await expect(dialog.getByRole('textbox')).toBeFocused();
  await press('Escape');
  await expect(button('Share')).toBeFocused();

  await tabTo(grammar);
  const splitter = page.getByRole('separator', { name: 'Width of the editor' });
  await tabTo(splitter);
  await press('ArrowRight');
  await expect(splitter).toHaveAttribute('aria-valuenow', '55');
  await tabTo(runButton);
});

test('problems have room on a laptop, and nothing runs off a screen of 320 pixels', async ({
  visit,
  page,
}) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  const { grammar, problems, model } = await visit();
  await grammar.fill('root ::= a b c d e f g');
  await expect(problems.getByRole('listitem').nth(6)).toBeInViewport({ ratio: 1 });

  await page.setViewportSize({ width: 320, height: 640 });
  expect((await model.boundingBox())?.width).toBeGreaterThan(170);
  for (const kind of await page.getByRole('radio').all()) await expect(kind).toBeInViewport({ ratio: 1 });
  await grammar.fill(`root ::= ${'("a" | '.repeat(6)}"${'long '.repeat(20)}"${')+'.repeat(6)}`);
  await page.getByRole('tab', { name: 'Diagram' }).click();
  const diagram = page.getByRole('group', { name: 'Railroad diagram' });
  await expect(diagram).toContainText('long');
  expect(await diagram.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});
