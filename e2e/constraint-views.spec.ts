import { expectAccessible } from './support/axe.ts';
import { expect, test } from './support/fixtures.ts';
import { writingOn } from './support/write.ts';

const TOOLS = `- function: { name: ping }
- function:
    name: add
    parameters:
      properties:
        a: { minimum: none }`;

test('YAML and tools are coloured and checked, shown as GBNF, and have a reference', async ({
  visit,
  page,
}) => {
  const { grammar, schema, tools, problems, kind, tab, button } = writingOn((await visit()).page);
  const view = page.getByRole('region', { name: 'As GBNF' });

  await kind('JSON Schema').check();
  await schema.fill('# A list\ntype: array\nformatMinimum: a');
  await expect(schema.locator('.cm-lintRange-error')).toHaveText('formatMinimum');
  await expect(schema.locator('span', { hasText: '# A list' })).toBeVisible();
  await tab('As GBNF').click();
  await expect(view).toContainText(/Line 3.*formatMinimum.*cannot be enforced/);
  await schema.fill('{"const": {"id": 1}}');
  await page.getByRole('checkbox', { name: 'Answer in YAML' }).check();
  await expect(view).toContainText('id:');

  await kind('Tools').check();
  await tools.fill(TOOLS);
  await expect(tools.locator('.cm-lintRange-error')).toHaveText('minimum');
  await tools.fill(TOOLS.replace('none', '1'));
  await expect(page.getByText(/^2 tools, checked in/)).toBeVisible();
  await expect(view).toContainText('arguments');
  await page.getByRole('combobox', { name: 'Call format' }).selectOption('llama3.1');
  await expect(view).toContainText('<function=');
  await expectAccessible(page);

  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await view.getByRole('button', { name: 'Copy' }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/^root\s+::= .*<function=/ms);
  await button('Edit as GBNF').click();
  await expect(grammar).toContainText('<function=');
  await tab('Problems').click();
  await expect(problems).toHaveText('No problems');

  await tab('Reference').click();
  const terms = page.getByRole('region', { name: 'Reference' }).getByRole('term');
  await page.getByRole('searchbox').fill('optional');
  await expect(terms).toHaveText(['a?']);
  await kind('JSON Schema').check();
  await expect(terms).toHaveText([/required/]);
  await expectAccessible(page);
});

test('a file is opened or dropped as its kind, and one that is not text loses nothing', async ({
  visit,
  page,
}) => {
  const { schema, tools, problems, openFile, dropFile, expectGrammar } = writingOn((await visit()).page);
  await openFile('answer.yaml', 'enum: [left, right]');
  await expect(schema).toHaveText('enum: [left, right]');
  await dropFile('calls.json', '[{"function": {"name": "ping"}}]');
  await expect(tools).toHaveText('[{"function": {"name": "ping"}}]');
  await dropFile('notes.txt', '\ufeffroot ::= a\r\na ::= "x"');
  await expectGrammar('root ::= a\na ::= "x"');
  await expect(problems).toHaveText('No problems');

  await openFile('photo.gbnf', Buffer.from([0xff, 0xd8, 0xff, 0]));
  await expect(page.getByText('photo.gbnf was not opened: it is not UTF-8 text.')).toBeVisible();
  await dropFile('work.json', '{"format": "bridle-workspace", "version": 999}');
  await expect(page.getByRole('banner')).toContainText('work.json');
  await expectGrammar('root ::= a\na ::= "x"');
});
