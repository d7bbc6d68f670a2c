import { expectAccessible } from './support/axe.ts';
import { explainOn } from './support/explain.ts';
import { expect, test } from './support/fixtures.ts';

const GRAMMAR = 'root ::= name "\\n" year\nname ::= "Ada" | "<b>"\nyear ::= [0-9]{4}';

test('test strings get live verdicts, which outlast a broken grammar and a reload', async ({ visit }) => {
  const { page, grammar } = await visit();
  const { pane, rows, field, add, removeAll } = explainOn(page);
  await removeAll();
  await expect(pane.getByRole('button', { name: 'Add test' })).toBeFocused();
  await grammar.fill(GRAMMAR);
  for (const text of ['<b>\n1815', 'A', 'Ada\n18x5']) await add(text);

  await expect(field(1)).toHaveAccessibleDescription('Pass Match');
  await expect(field(2)).toHaveAccessibleDescription(/^Fail Valid so far\. Next: da/);
  await expect(field(3)).toHaveAccessibleDescription('Fail Rejected at line 2, column 3. Expected a digit');
  await expect(pane.locator('mark')).toHaveText('x');
  await expect(pane).toContainText('1 of 3 pass');
  await expectAccessible(page);

  await pane.getByRole('combobox', { name: 'Expectation of test 3' }).selectOption('Should fail');
  await expect(pane).toContainText('2 of 3 pass');

  await grammar.fill('root ::= missing');
  await expect(field(1)).toHaveAccessibleDescription('Pass (stale) Match');
  await expect(pane).toContainText('missing is not defined');
  await grammar.fill('root ::= "A"');
  await expect(field(2)).toHaveAccessibleDescription('Pass Match');
  await expect(pane).not.toContainText('stale');

  await page.reload();
  await expect(rows).toHaveCount(3);
  await expect(field(1)).toHaveAccessibleDescription(/^Fail Rejected at line 1, column 1/);
});

test('every kind gives samples that match, or says why it cannot', async ({ visit }) => {
  const { page, grammar, kind } = await visit();
  const { pane, rows, field, sampleButton, removeAll } = explainOn(page);
  for (const name of ['JSON Schema', 'Regex', 'Tools', 'GBNF']) {
    await kind(name).check();
    const count = await rows.count();
    await sampleButton.click();
    await expect(field(count + 1)).toHaveAccessibleDescription(/^Pass Match/);
  }

  await removeAll();
  await grammar.fill('root ::= [a-z]{30}');
  await sampleButton.click();
  await expect(field(1)).toHaveValue(/^[a-z]{30}$/);
  await sampleButton.click();
  await expect(field(2)).not.toHaveValue(await field(1).inputValue());

  await grammar.fill('root ::= <[7]>');
  await expect(pane).toContainText("only a model's vocabulary");
  await sampleButton.click();
  await expect(pane.getByRole('alert')).toContainText('No sample.');
  await expect(rows).toHaveCount(2);
});

test('the caret shows the rule that reads its character', async ({ visit }) => {
  const { page, grammar } = await visit();
  const { pane, diagramTab, lit, add } = explainOn(page);
  await grammar.fill(GRAMMAR);
  await diagramTab.click();
  await add('Ada\n1815');
  await expect(pane).toContainText('root › year');
  await expect(lit).toHaveText(['year', '[0-9]']);

  await page.keyboard.press('ControlOrMeta+Home');
  await expect(pane).toContainText('root › name');
  await expect(lit).toHaveText(['name', '"Ada"']);

  await grammar.focus();
  await expect(lit).toHaveCount(0);
});

test('JSON is judged by its value, and a fault is named by its field and keyword', async ({ visit }) => {
  const { page, kind, schema } = await visit();
  const { pane, field, add, removeAll } = explainOn(page);
  await kind('JSON Schema').check();
  await schema.fill('properties:\n  id: {type: string}\n  total: {type: number}\nrequired: [id, total]');
  await removeAll();
  await add('{\n  "total": 2.50,\n  "id": "A-1"\n}\n');
  await expect(field(1)).toHaveAccessibleDescription('Pass Match. The value is valid');
  await add('{"id":7,"total":1e-05}');
  await expect(pane).toContainText('Not valid. /id breaks type: "string".');
});

test('a rule is marked with one box, even where the editor has matched its brackets', async ({ visit }) => {
  const { page, grammar } = await visit();
  await grammar.fill('root ::= "a" year\nyear ::= [0-9\\n]');
  await explainOn(page).add('a1');
  await expect(page.locator('.cm-matchingBracket')).toHaveCount(2);
  await expect(page.locator('.cm-activeRule')).toHaveText(['[0-9\\n]']);
  await expect(page.locator('.cm-openRule')).toHaveText(['year']);
  await grammar.focus();
  await expect(page.locator('.cm-activeRule')).toHaveCount(0);
});
