import { deflateSync } from 'node:zlib';
import { AWKWARD } from '../src/ui/export/testing/awkward.ts';
import { expectAccessible } from './support/axe.ts';
import { expect, test } from './support/fixtures.ts';
import { shellOn } from './support/shell.ts';

test('work survives a reload at once, and an example can be undone', async ({ visit }) => {
  const { page, grammar, prompt, example, button } = shellOn((await visit()).page);
  await grammar.fill('root ::= "mine"');
  await prompt.fill('My prompt');
  await page.reload();
  await expect(prompt).toHaveValue('My prompt');

  await example('Date');
  await expect(prompt).toHaveValue(/1969/);
  await button('Undo that').click();
  await expect(grammar).toHaveText('root ::= "mine"');

  await example('SQL');
  await expect(grammar).toContainText('SELECT');
  await grammar.press('Control+z');
  await expect(grammar).toHaveText('root ::= "mine"');
  await expect(prompt).toHaveValue('My prompt');
  await grammar.press('Control+z');
  await expect(grammar).toHaveText('root ::= "mine"');
  await button('Redo').click();
  await expect(grammar).toContainText('SELECT');
  await expect(prompt).toHaveValue(/books/);
});

test('Ctrl+Z in an editor leaves the work of other kinds alone', async ({ visit }) => {
  const { grammar, regex, kind, example } = shellOn((await visit()).page);
  await grammar.fill('root ::= "mine"');
  await example('Date');
  const date = await regex.innerText();
  await kind('GBNF').check();
  await grammar.press('Control+z');
  await expect(grammar).not.toContainText('"mine"');
  await kind('Regex').check();
  await expect(regex).toHaveText(date);
});

test('a second tab follows, and edits made at the same moment are both kept', async ({ visit, context }) => {
  const a = shellOn((await visit()).page);
  const b = shellOn(await context.newPage());
  await b.page.goto(a.page.url());
  await a.grammar.fill('root ::= "a"');
  await expect(b.grammar).toHaveText('root ::= "a"');
  await b.prompt.fill('From b');
  await expect(a.prompt).toHaveValue('From b');

  // With the clocks stopped, neither tab saves by itself, so the edits must meet.
  await context.clock.install();
  await context.clock.pauseAt(Date.now() + 60_000);
  await a.prompt.fill('Only in a');
  await b.prompt.fill('Only in b');
  await context.clock.resume();
  const saved = () => a.page.evaluate(() => Object.values(localStorage).join());
  await expect.poll(saved).toMatch(/(?=.*Only in a)(?=.*Only in b)/);
  await expect(a.prompt).toHaveValue('Only in a');
  await expect(b.prompt).toHaveValue('Only in b');
  expect(`${await a.masthead.textContent()} ${await b.masthead.textContent()}`).toContain('Both are kept');
});

test('workspaces are named, copied, deleted, and moved as files', async ({ visit }) => {
  const shell = shellOn((await visit()).page);
  const { page, prompt, workspace, workspaces, dialog, masthead } = shell;
  await prompt.fill('First');
  await workspace('Rename…');
  await page.keyboard.type('__proto__ <b>\n');
  await expect(workspaces).toHaveText('__proto__ <b>');
  const file = await shell.downloadedBy(() => workspace('Save as a file'));

  await workspace('Duplicate');
  await prompt.fill('Second');
  await workspace('New');
  await expect(prompt).toHaveValue(/Ada/);
  await workspace('__proto__ <b>');
  await expect(prompt).toHaveValue('First');
  await workspace('Delete…');
  await dialog.getByRole('button', { name: 'Delete' }).click();
  await expect(prompt).toHaveValue('Second');

  await shell.importFile(file.replace('"version": 1', '"version": 2'));
  await expect(masthead).toContainText('“work.json” was made by a newer Bridle');
  await shell.importFile(`\uFEFF${file.replaceAll('\n', '\r\n')}`);
  await expect(prompt).toHaveValue('First');
  await page.reload();
  await workspaces.click();
  await expect(page.getByRole('menuitemradio')).toHaveText([
    '__proto__ <b>',
    '__proto__ <b> copy',
    'Untitled',
  ]);
});

test('a link opens beside saved work and fetches nothing', async ({ visit, network }) => {
  const { page, grammar, prompt, shareLink, workspace, masthead } = shellOn(
    (await visit({ model: 'someone/tuned' })).page,
  );
  await grammar.fill('root ::= "<img src=x>"');
  await prompt.fill(AWKWARD);
  const link = await shareLink();
  await prompt.fill('Mine');

  await page.goto(link);
  await expect(prompt).toHaveValue(AWKWARD);
  await expect(grammar).toHaveText('root ::= "<img src=x>"');
  await expect(masthead).toContainText('It selects the model someone/tuned');
  await prompt.fill('Theirs, edited');
  await expect(page).not.toHaveURL(/#/);
  await workspace('My workspace');
  await expect(prompt).toHaveValue('Mine');

  // From here on only the fragment changes.
  const follow = (hash: string) => page.evaluate((hash) => void (location.hash = hash), hash);
  await follow(`#w=1.${deflateSync(Buffer.alloc(1e8)).toString('base64url')}`);
  await expect(masthead).toContainText('This link holds over 1 MB');
  await follow(new URL(link).hash.slice(0, -8));
  await expect(masthead).toContainText('This link is damaged');
  await expect(prompt).toHaveValue('Mine');
  await follow(new URL(link).hash);
  await expect(prompt).toHaveValue(AWKWARD);
  expect(network.requested.filter((path) => /\/resolve\/|inference|\.wasm|\/x$/.test(path))).toEqual([]);
});

test('a damaged workspace is set aside, and full storage is reported', async ({ page, visit }) => {
  await page.addInitScript(() => {
    localStorage.setItem('bridle.workspace.first', '{"half');
    for (let size = 2 ** 22; size > 64; size /= 2) {
      try {
        localStorage.setItem(`filler ${size}`, 'x'.repeat(size));
      } catch {
        // A smaller one may still fit.
      }
    }
  });
  const { prompt, masthead, button, downloadedBy } = shellOn((await visit()).page);
  await prompt.fill('No room');
  await expect(masthead).toContainText('storage is full');
  expect(await downloadedBy(() => button('Save as a file').click())).toContain('No room');
  expect(await downloadedBy(() => button('Download it').click())).toBe('{"half');
  await button('Delete it…').click();
  await button('Delete').click();
  await expect(masthead).not.toContainText('Set aside');
});

test('the page works where storage is denied', async ({ page, visit }) => {
  await page.addInitScript(() =>
    Object.defineProperty(window, 'localStorage', {
      get() {
        throw new DOMException('Denied', 'SecurityError');
      },
    }),
  );
  const { prompt, masthead, workspace } = shellOn((await visit()).page);
  await expect(masthead).toContainText('does not let this page store');
  await prompt.fill('In memory');
  await workspace('New');
  await workspace('My workspace');
  await expect(prompt).toHaveValue('In memory');
});

test('exports give GBNF, and a tag that a browser reads back exactly', async ({ visit }) => {
  const { page, kind, regex, prompt, button, dialog } = shellOn((await visit({ model: 'a/"b' })).page);
  await kind('Regex').check();
  await regex.fill('"[<&]+');
  await prompt.fill(AWKWARD);
  await button('Export').click();
  const text = dialog.getByRole('textbox');
  await expect(text).toHaveValue(/^root ::= /);
  await expectAccessible(page);

  await dialog.getByRole('tab', { name: 'HTML tag' }).click();
  await expect(text).toHaveValue(/<script/);
  const parsed = await page.evaluate(
    (html) => {
      const { children } = new DOMParser().parseFromString(`<body>${html}`, 'text/html').body;
      return [...children].map(({ attributes }) =>
        Object.fromEntries([...attributes].map(({ name, value }) => [name, value])),
      );
    },
    await text.inputValue(),
  );
  expect(parsed).toEqual([
    { charset: 'utf-8' },
    { type: 'module', src: expect.stringMatching(/\.js$/) },
    {
      regex: '"[<&]+',
      system: 'Reply with digits only.',
      prompt: AWKWARD,
      model: 'a/"b',
      hub: expect.stringMatching(/^http.*\/hub$/),
    },
  ]);
});

test('left recursion is exported as written, but sent to llama-server as a loop', async ({ visit }) => {
  const { grammar, button, dialog } = shellOn((await visit()).page);
  await grammar.fill('root ::= root [x] | [y]');
  await button('Export').click();
  await expect(dialog.getByRole('textbox')).toHaveValue('root ::= root [x] | [y]');
  await expect(dialog).toContainText('left recursion');

  await dialog.getByRole('tab', { name: 'curl' }).click();
  await expect(dialog.getByRole('textbox')).toHaveValue(/"root ::= \\"y\\" \\"x\\"\*/);
  await expect(dialog).not.toContainText('left recursion');
});
