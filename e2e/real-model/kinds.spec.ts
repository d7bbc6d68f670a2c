import { expect, test } from '../support/fixtures.ts';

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
  await schema.fill('{"type": "array", "uniqueItems": true}');
  await prompt.fill('List some.');
  await expect(schema.locator('.cm-lintRange-error')).toHaveText('"uniqueItems"');
  await page.getByRole('checkbox', { name: /^Ignore/ }).check();
  await expect(problems.getByRole('button')).toHaveText([/warning.*uniqueItems.*ignored/s]);

  await kind('Regex').check();
  await regex.fill('(a|b)\\1');
  await expect(regex.locator('.cm-lintRange-error')).toHaveText('\\1');

  await kind('GBNF').check();
  await expect(grammar).toContainText('root');
  await expect(prompt).toHaveValue(/Ada/);
  await expect(problems).toHaveText('No problems');

  await kind('JSON Schema').check();
  await expect(schema.locator('.cm-lintRange-warning')).toHaveText('"uniqueItems"');
  await expect(prompt).toHaveValue('List some.');
});
