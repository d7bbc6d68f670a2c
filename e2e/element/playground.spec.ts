import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'vite';
import { playgroundOn } from '../support/playground.ts';
import { CHECKOUT, expect, test } from './fixtures.ts';

test('properties, attributes and events', async ({ page, embed, cdn, hub }) => {
  await embed(`<bridle-playground hub="${hub.url}" prompt="Pick one"></bridle-playground>`, {
    script: false,
  });
  const element = page.locator('bridle-playground');
  const { schema, grammar, prompt, problems, model } = playgroundOn(page);
  const changes = () => page.evaluate(() => window.changes);

  await test.step('what was set before the script loaded is honoured', async () => {
    await element.evaluate(async (element, script) => {
      Object.assign(element, { schema: { enum: [1] }, system: 'Be brief', theme: 'dark' });
      window.changes = 0;
      document.addEventListener('change', () => window.changes++);
      element.addEventListener('diagnostics', ({ detail }) => (window.diagnostics = detail));
      await import(script);
      await import(`${script}?again`);
    }, cdn.script);
    await expect(schema).toHaveText(/"enum": \[\s*1/);
    await expect(prompt).toHaveValue('Pick one');
    await expect(page.getByRole('textbox', { name: 'System message' })).toHaveValue('Be brief');
    await expect(element).toHaveAttribute('theme', 'dark');
    await expect(page.locator('[part=frame]')).toHaveCSS('background-color', 'rgb(22, 25, 27)');
    await expect(page.getByRole('main').or(page.getByRole('heading', { level: 1 }))).toHaveCount(0);
  });

  await test.step("the page's own changes are shown and checked, and send no change event", async () => {
    await element.evaluate((element) => {
      element.setAttribute('grammar', 'root ::= a\r\n');
      element.model = 'someone/something';
    });
    await expect(problems).toContainText('1:10');
    await expect(model).toHaveValue('someone/something');
    await expect(prompt).toHaveValue('Pick one');
    expect(await page.evaluate(() => window.diagnostics)).toMatchObject([{ severity: 'error', column: 10 }]);
    expect(await element.evaluate(({ grammar, schema }) => [grammar, schema])).toEqual([
      'root ::= a\n',
      null,
    ]);
    expect(await changes()).toBe(0);
  });

  await test.step('a faulty constraint rejects run() and sends error, with no download', async () => {
    const seen = await element.evaluate(async (element) => {
      let announced;
      element.addEventListener('error', ({ detail }) => (announced = detail));
      const error = await element.run().catch((error) => error);
      return [error.name, error === announced];
    });
    expect(seen).toEqual(['GrammarError', true]);
    expect(hub.requested).toEqual([]);
  });

  await test.step("the user's edits reach the properties", async () => {
    await grammar.fill('root ::= "b"');
    await expect.poll(changes).toBe(1);
    await expect(element).toHaveJSProperty('grammar', 'root ::= "b"');
    await model.selectOption({ index: 1 });
    await expect(element).toHaveAttribute('model', await model.inputValue());
    expect(await changes()).toBe(2);
  });

  await test.step('read-only, and the work outlives a time off the page', async () => {
    const handle = await element.elementHandle();
    await handle.evaluate((element) => element.remove());
    await expect.poll(() => page.workers().length).toBe(0);
    expect(await handle.evaluate((element) => element.run().catch(({ name }) => name))).toBe(
      'InvalidStateError',
    );
    await handle.evaluate((element) => document.body.append(element));
    await expect(prompt).toBeEditable();
    await handle.evaluate((element) => (element.readonly = true));
    await expect(prompt).not.toBeEditable();
    await grammar.press('x');
    await element.getByRole('radio', { name: 'Regex' }).click({ force: true });
    await expect(grammar).toHaveText('root ::= "b"');
  });
});

test('styles leak neither way', async ({ page, embed }) => {
  const hostile = `
    html { font-size: 40px }
    body, body * { color: red !important; font: italic 900 30px/3 serif !important; letter-spacing: 9px; text-align: right;
      text-transform: uppercase; white-space: pre; direction: rtl; cursor: wait; text-indent: 50px; text-shadow: 1px 1px red }
    button, textarea, section, dialog, .bridle, .cm-editor { display: none !important }`;
  await embed('<bridle-playground></bridle-playground><p class="bridle bridle-button">Host</p>');
  const element = page.locator('bridle-playground');
  await expect(element.getByText('No problems')).toBeVisible();
  await element.getByRole('tab', { name: 'Reference' }).click();
  await element.getByRole('searchbox').waitFor();
  await page.mouse.move(0, 0);

  await test.step('nothing reaches the document, even from a part that loaded late', async () => {
    await expect(page.locator('body > p')).toHaveCSS('border-top-width', '0px');
    expect(await page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length)).toBe(
      0,
    );
  });

  await test.step("the page's rules change no computed style inside", async () => {
    const stylesInside = () =>
      element.evaluate(({ shadowRoot }) =>
        [...shadowRoot.querySelectorAll('*')].map((node) => {
          const style = getComputedStyle(node);
          return [...style].map((name) => `${name}: ${style.getPropertyValue(name)}`).join('\n');
        }),
      );
    await expect(element.getByText('3 of 3 pass')).toBeVisible();
    await expect(element.getByText(/Run downloads .* once/)).toBeVisible();
    const before = await stylesInside();
    const style = await page.addStyleTag({ content: hostile });
    await expect(element).toHaveCSS('letter-spacing', '9px');
    await expect.poll(stylesInside).toEqual(before);
    await style.evaluate((style) => style.remove());
  });

  await test.step('variables and parts get in', async () => {
    await page.addStyleTag({
      content: ':root { --bridle-accent: rgb(1, 2, 3) } ::part(header) { background: rgb(4, 5, 6) }',
    });
    await expect(element.getByRole('button', { name: /^Run/ })).toHaveCSS('background-color', 'rgb(1, 2, 3)');
    await expect(element.locator('header').first()).toHaveCSS('background-color', 'rgb(4, 5, 6)');
  });

  await test.step('tooltips, menus and dialogs are inside, and styled', async () => {
    await element.getByRole('textbox', { name: 'Grammar' }).fill('root ::= missing');
    await element.locator('.cm-lintRange-error').hover();
    await expect(element.locator('.cm-tooltip').first()).toHaveCSS('border-top-left-radius', '6px');
    await element.getByRole('button', { name: 'Examples' }).click();
    await expect(element.getByRole('menu', { name: 'Examples' })).toHaveCSS('border-top-left-radius', '8px');
    await page.keyboard.press('Escape');
    await element.getByRole('button', { name: 'Manage models' }).click();
    await expect(element.getByRole('dialog').getByRole('list').first()).toHaveCSS('list-style-type', 'none');
  });
});

test('the manifest describes the real elements', async ({ page, embed }) => {
  const read = (path: string) => readFile(join(CHECKOUT, path), 'utf8');
  const { declarations } = JSON.parse(await read(JSON.parse(await read('package.json')).customElements))
    .modules[0];
  const variables = [...(await read('src/ui/theme.css')).matchAll(/(--bridle-[\w-]+):/g)].map(
    ([, name]) => name,
  );
  const names = (items) => items.map(({ name }) => name).sort();
  await embed(
    '<bridle-playground></bridle-playground><bridle-editor grammar="root ::= [a]"></bridle-editor>',
  );
  await expect(page.getByText('No problems')).toHaveCount(2);

  expect(declarations.map(({ tagName }) => tagName)).toEqual(['bridle-playground', 'bridle-editor']);
  for (const { tagName, attributes, members, cssParts, cssProperties } of declarations) {
    const real = await page.locator(tagName).evaluate((element) => {
      const own = Object.getPrototypeOf(element);
      const all = [own, Object.getPrototypeOf(own)].flatMap(Object.getOwnPropertyNames);
      return {
        attributes: element.constructor.observedAttributes.toSorted(),
        members: all.filter((name) => !/^_|^constructor$|Callback$/.test(name)).sort(),
        parts: [...element.shadowRoot.querySelectorAll('[part]')].map(({ part }) => part.value).sort(),
      };
    });
    expect({ attributes: names(attributes), members: names(members), parts: names(cssParts) }).toEqual(real);
    expect(names(cssProperties)).toEqual(variables.toSorted());
  }
});

test('React drives both elements', async ({ page, embed }) => {
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    build: { write: false, rolldownOptions: { input: join(CHECKOUT, 'e2e/element/react-page.js') } },
  });
  await embed('<div id="root"></div>');
  await page.addScriptTag({ type: 'module', content: output[0].code });
  const [editor, playground] = [page.locator('bridle-editor'), page.locator('bridle-playground')];

  await expect(playground.getByRole('textbox', { name: 'Schema' })).toContainText('"boolean"');
  await editor.getByRole('textbox').pressSequentially('[ab]+');
  await expect(page.locator('output')).toHaveText('[ab]+ has 0 problems');
  await expect(playground.getByRole('textbox', { name: 'Regex' })).toHaveText('[ab]+');
  await page.getByRole('button', { name: 'Hide' }).click();
  await expect.poll(() => page.workers().length).toBe(0);
});
