import AxeBuilder from '@axe-core/playwright';
import { expect, test } from './fixtures.ts';

test('the editor takes part in a form', async ({ page, embed }) => {
  await embed(`<form><fieldset><label for="e">Shape</label>
    <bridle-editor id="e" name="shape" value="type: string" schema></bridle-editor></fieldset></form>`);
  const editor = page.locator('bridle-editor');
  const text = editor.getByRole('textbox', { name: 'Schema' });
  const form = () =>
    editor.evaluate((editor) => ({
      sent: new FormData(editor.form).get('shape'),
      isValid: editor.form.checkValidity(),
      message: editor.validationMessage,
    }));
  await expect.poll(form).toEqual({ sent: 'type: string', isValid: true, message: '' });

  await test.step('its label puts the cursor in it', async () => {
    await page.getByText('Shape').click();
    await expect(text).toBeFocused();
  });

  await test.step('an error makes it invalid, and so does text that is not yet checked', async () => {
    await text.fill('{"type": "strng"}');
    await expect
      .poll(form)
      .toMatchObject({ isValid: false, message: expect.stringMatching(/^Line 1.*strng/) });
    expect(await editor.evaluate((editor) => ((editor.value = '{}'), editor.checkValidity()))).toBe(false);
    await expect.poll(form).toMatchObject({ sent: '{}', isValid: true });
  });

  await test.step('empty is valid unless it is required', async () => {
    await text.fill('');
    await expect.poll(form).toMatchObject({ sent: '', isValid: true });
    await editor.evaluate((editor) => (editor.required = true));
    expect(await editor.evaluate(({ validity }) => validity.valueMissing)).toBe(true);
  });

  await test.step('it checks Lark too', async () => {
    await editor.evaluate((editor) => (editor.lark = 'start: WORD'));
    await expect.poll(form).toMatchObject({ isValid: false, message: expect.stringMatching(/WORD/) });
    await editor.getByRole('textbox').fill('start: /[a-z]+/');
    await expect.poll(form).toMatchObject({ sent: 'start: /[a-z]+/', isValid: true });
    await expect(editor).toHaveJSProperty('lark', 'start: /[a-z]+/');
  });

  await test.step('reset goes back to the attributes', async () => {
    await editor.evaluate((editor) => ((editor.regex = 'a'), editor.form.reset()));
    await expect(text).toHaveText('type: string');
  });

  await test.step('disabled, it takes no input and is not sent', async () => {
    await page.locator('fieldset').evaluate((fieldset) => (fieldset.disabled = true));
    await editor.click({ force: true });
    await page.keyboard.type('x');
    expect(await form()).toMatchObject({ sent: null, isValid: true });
    await expect(editor).toHaveJSProperty('value', 'type: string');
  });
});

test('an element whose code cannot be loaded says so, and keeps its value', async ({ page, embed, cdn }) => {
  await page.route(/editor-view/, (route) => route.abort());
  await embed('<bridle-editor regex="a+"></bridle-editor>', { script: false });
  const editor = page.locator('bridle-editor');
  const announced = await editor.evaluate((editor, script) => {
    void import(script);
    return new Promise((resolve) =>
      editor.addEventListener('error', ({ detail }) => resolve(detail.message)),
    );
  }, cdn.script);
  expect(announced).toContain('editor-view');
  await expect(editor).toContainText('Bridle could not be loaded');
  await expect(editor).toHaveJSProperty('value', 'a+');
});

test('the example page works, and is accessible', async ({ page, cdn }) => {
  await page.goto(`${cdn.url}/examples/element/index.html`);
  await expect(page.getByText('No problems')).toHaveCount(2);
  await page.getByRole('button', { name: 'Use them below' }).click();
  await expect(page.locator('bridle-playground').getByRole('textbox', { name: 'Grammar' })).toContainText(
    'Rome',
  );
  // Both elements have a region named Problems.
  const { violations } = await new AxeBuilder({ page }).disableRules('landmark-unique').analyze();
  expect(violations).toEqual([]);
});
