import { expect, test } from './support/fixtures.ts';

const MODEL_TRAFFIC = /^\/hub\/|\.wasm$|inference/;

test('it opens on a sound example, shows the download size and fetches no model', async ({
  visit,
  network,
}) => {
  const { grammar, prompt, problems, output, model, status } = await visit();
  await expect(grammar).toContainText('root');
  await expect(prompt).not.toBeEmpty();
  await expect(problems).toHaveText('No problems');
  await expect(model.getByRole('option', { selected: true })).toHaveText(/\d [MG]B$/);
  await expect(status).toContainText(/downloads .*\d [MG]B/);
  expect(await output.textContent()).toBe('');
  expect(network.requested.filter((path) => MODEL_TRAFFIC.test(path))).toEqual([]);
});

test('a typo is shown live, selected by a click, and cleared when it is mended', async ({ visit, page }) => {
  const { grammar, problems } = await visit();
  await grammar.fill('# 🐴 counts as two units\nanswer ::= "yes" | "no"\nroot ::= ');
  await page.keyboard.type('anwser');

  const typo = problems.getByRole('button', { name: /^error.*anwser.*answer.*3:10/ });
  await expect(typo).toBeVisible();
  await expect(grammar.locator('.cm-lintRange-error')).toHaveText('anwser');

  await typo.click();
  await expect(grammar).toBeFocused();
  await page.keyboard.type('answer');
  await expect(grammar).toContainText(/root ::= answer$/);
  await expect(problems).toHaveText('No problems');
  await expect(grammar.locator('.cm-lintRange')).toHaveCount(0);
});

test('an invalid grammar is refused before anything is downloaded', async ({ visit, network }) => {
  const { run, status, problems } = await visit();
  expect(await run({ grammar: 'root ::= digit "a"{3,1}', prompt: 'Hello' })).toBe('');
  await expect(status).toContainText(/Grammar refused.*digit/);
  await expect(problems.getByRole('button', { name: /^error/ })).toHaveCount(2);
  expect(network.requested.filter((path) => MODEL_TRAFFIC.test(path))).toEqual([]);
});

test('the keyboard can run from the editor, and can leave it', async ({ visit, page }) => {
  const { grammar, status } = await visit();
  await grammar.fill('root ::= missing');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(status).toContainText('Grammar refused');
  await expect(grammar.locator('.cm-line')).toHaveCount(1);
  await page.keyboard.press('Tab');
  await expect(page.getByRole('tab', { name: 'Problems' })).toBeFocused();
  await page.keyboard.press('Tab');
  await expect(page.getByRole('button', { name: /^error.*missing/ })).toBeFocused();
});

test('the grammar is highlighted, in colours that follow the system', async ({ visit, page }) => {
  const { grammar } = await visit();
  const colours = new Set<string>();
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    for (const text of ['root', '"{"', '[A-Z]']) {
      const token = grammar.getByText(text, { exact: true });
      colours.add(await token.evaluate((element) => getComputedStyle(element).color));
    }
  }
  expect(colours.size).toBe(6);
});
