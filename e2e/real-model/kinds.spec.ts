import { expectAccessible } from '../support/axe.ts';
import { expect, test } from '../support/fixtures.ts';
import { shellOn } from '../support/shell.ts';

test('the schema example gets a right answer, and its value is shown', async ({ loaded }) => {
  const marie = { name: 'Marie Curie', born: 1867, city: 'Warsaw' };
  expect(JSON.parse(await loaded.runKind('JSON Schema'))).toEqual(marie);
  await expect(loaded.status).toContainText('Complete');
  expect(await loaded.value.textContent()).toBe(JSON.stringify(marie, null, 2));
});

test('the regex example gets a right answer', async ({ loaded }) => {
  expect(await loaded.runKind('Regex')).toBe('1969-07-20');
  await expect(loaded.status).toContainText('Complete');
});

test('each kind keeps its own text, prompt and faults', async ({ visit, page }) => {
  const { kind, grammar, schema, regex, prompt, problems } = await visit();
  await kind('JSON Schema').check();
  await schema.fill('{"type": "string", "formatMinimum": "a"}');
  await prompt.fill('List some.');
  await expect(schema.locator('.cm-lintRange-error')).toHaveText('"formatMinimum"');
  await page.getByRole('checkbox', { name: /^Ignore/ }).check();
  await expect(problems.getByRole('button')).toHaveText([/warning.*formatMinimum.*ignored/s]);

  await kind('Regex').check();
  await regex.fill('(a|b)\\1');
  await expect(regex.locator('.cm-lintRange-error')).toHaveText('\\1');

  await kind('GBNF').check();
  await expect(grammar).toContainText('root');
  await expect(prompt).toHaveValue(/Ada/);
  await expect(problems).toHaveText('No problems');

  await kind('JSON Schema').check();
  await expect(schema.locator('.cm-lintRange-warning')).toHaveText('"formatMinimum"');
  await expect(prompt).toHaveValue('List some.');
});

test('an overruled value is marked and never called complete, and a long integer keeps its digits', async ({
  loaded,
}) => {
  const { page, kind, schema, prompt, status, value, run } = loaded;
  const { workspace, button } = shellOn(page);
  // In a workspace of its own, since other tests share the page.
  await workspace('New');
  await kind('JSON Schema').check();
  const ask = async (total: object) => {
    const properties = { id: { type: 'integer' }, total: { maximum: 1000, ...total } };
    await schema.fill(JSON.stringify({ type: 'object', properties, required: ['id', 'total'] }));
    await run();
  };
  await prompt.fill('Invoice id: 1234567890123456789. Total: 2499.00.\nGive the id and the total.');
  await ask({ type: ['number', 'null'] });
  await expect(status).toContainText('Overruled');
  await expect(page.getByRole('list', { name: 'Overruled' })).toContainText(
    /total: the model wanted “2499.*is null/,
  );
  await expect(value.getByTitle('Overruled')).toHaveText('null');
  await expect(value.getByTitle(/^Confidence: \d+%/)).toHaveText('1234567890123456789');
  await expectAccessible(page);

  await ask({ type: 'number' });
  await expect(status).toContainText(/Out of range.*2499.*total/);
  await workspace('Delete…');
  await button('Delete').click();
});
