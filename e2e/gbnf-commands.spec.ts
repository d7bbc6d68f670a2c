import { expectAccessible } from './support/axe.ts';
import { expect, test } from './support/fixtures.ts';
import { writingOn } from './support/write.ts';

test('GBNF is completed, explained, followed and renamed', async ({ visit, page }) => {
  const { grammar, problems, command, expectGrammar, selection } = writingOn((await visit()).page);
  const { keyboard } = page;
  const cursorLine = grammar.locator('.cm-activeLine');
  await grammar.fill('colour ::= "colour" [0-9]{2,} # colour\nroot ::= col');

  await test.step('completion', async () => {
    await keyboard.press('Control+Space');
    await page.getByRole('option', { name: /^colour/ }).click();
    await keyboard.type(' integ');
    await expect(page.getByRole('option', { name: /^integer/ })).toBeVisible();
    await expectAccessible(page);
    await keyboard.press('Tab');
    await expect(grammar).toContainText(/root ::= colour integerinteger ::= /);
    await expect(problems).toHaveText('No problems');

    await grammar.fill('root ::= lis');
    await keyboard.press('Control+Space');
    await page.getByRole('option', { name: /^list/ }).click();
    await keyboard.insertText('day');
    await keyboard.press('Tab');
    await keyboard.insertText(' "."');
    await expectGrammar('root ::= day (", " day)* "."');

    await grammar.fill('root ::= nu');
    await keyboard.type('m');
    await expect(page.getByRole('option', { name: /^number/ })).toBeVisible();
    await keyboard.press('Enter');
    await expectGrammar('root ::= num\n');
  });

  await grammar.fill('colour ::= "colour" [0-9]{2,} # colour\nroot ::= colour');
  const use = grammar.locator('.cm-line').last();
  const onUse = { position: { x: 100, y: 10 } };

  await test.step('hover, and its like for the keyboard', async () => {
    await use.hover(onUse);
    await expect(page.locator('.cm-tooltip')).toHaveText('colour ::= "colour" [0-9]{2,}Used once.');
    await page.mouse.move(0, 0);
    await grammar.getByText('{2,}').click();
    await command('Explain this');
    await expect(page.getByText('The item before, 2 or more times.').last()).toBeVisible();
  });

  await test.step('go to rule', async () => {
    await use.click({ ...onUse, modifiers: ['ControlOrMeta'] });
    await expect(cursorLine).toHaveText(/^colour/);
    await keyboard.press('ControlOrMeta+End');
    await expect(cursorLine).toHaveText(/^root/);
    await keyboard.press('F12');
    await expect(cursorLine).toHaveText(/^colour/);
    expect(await selection()).toBe('colour');
  });

  await test.step('rename', async () => {
    await keyboard.press('F2');
    const newName = page.getByRole('textbox', { name: 'New name' });
    await expect(newName).toBeFocused();
    await keyboard.type('root\n');
    await expect(newName).toHaveAccessibleDescription(/already a rule/);
    await expectAccessible(page);
    await newName.fill('hue');
    await keyboard.press('Enter');
    await expectGrammar('hue ::= "colour" [0-9]{2,} # colour\nroot ::= hue');
    await expect(grammar).toBeFocused();
  });
});

test('faults are fixed from the list, the tooltip and the keyboard, and the text is formatted', async ({
  visit,
  page,
}) => {
  const { grammar, schema, problems, kind, button, expectGrammar } = writingOn((await visit()).page);
  await grammar.fill('start::=my_word|digit\nmy_word::="a"# why\nother::=strat');
  await button('Rename to root').click();
  await button('Rename to my-word').click();
  await button('Delete the rule').click();
  await expect(problems.getByRole('listitem')).toHaveCount(1);
  await grammar.locator('.cm-lintRange-error').hover();
  await page.locator('.cm-tooltip').getByRole('button', { name: 'Add the rule digit' }).click();
  await page.keyboard.insertText('[9-0]');
  await page.keyboard.press('ControlOrMeta+.');
  await expectGrammar('root::=my-word|digit\nmy-word::="a"# why\ndigit ::= [0-9]\n');

  await button('Format').click();
  await expectGrammar('root    ::= my-word | digit\nmy-word ::= "a"  # why\ndigit   ::= [0-9]\n');
  await expect(page.getByText(/^3 rules, checked in \d+ ms$/)).toBeVisible();

  await test.step('undo outlives a change of kind', async () => {
    await kind('Regex').check();
    await kind('GBNF').check();
    await grammar.press('ControlOrMeta+z');
    await expect(grammar).toContainText('root::=my-word|digit');
  });

  await grammar.fill('root ::= ("a"');
  await page.keyboard.press('Shift+Alt+F');
  await expect(page.getByText('Line 1 must be mended first')).toBeVisible();
  await expectGrammar('root ::= ("a"');

  await grammar.fill('{"type": "null"}');
  await button('Open as JSON').click();
  await expect(schema).toHaveText('{"type": "null"}');
});
