import { expectAccessible } from '../support/axe.ts';
import { expect, test } from '../support/fixtures.ts';
import { LOADING } from '../support/playground.ts';

// The page is shared, so each test leaves it on the first view.
test.afterEach(({ loaded }) =>
  loaded.page.getByRole('tablist', { name: 'Views of the answer' }).getByRole('tab').first().click(),
);

test('tokens are marked, inspected and branched from, and compared with a free answer', async ({
  loaded,
}) => {
  const { page } = loaded;
  const grammar = 'root ::= digit " legs in all, for sure"\ndigit ::= [0-9]';
  const answer = await loaded.run({ grammar, prompt: 'How many legs has a cat?', maxTokens: 12 });
  await expect(page.getByRole('group', { name: 'Figures' })).toContainText(
    /masks [\d.]+ ms.*[1-9]\s+passes saved.*seed \d+/s,
  );

  await page.getByRole('tab', { name: 'Tokens' }).click();
  const tokens = page.getByRole('listbox', { name: 'Tokens' });
  const inspector = page.getByRole('region', { name: 'Selected token' });
  await expect(tokens).toHaveText(answer);
  await tokens.getByRole('option', { name: 'overruled' }).click();
  await expect(inspector).toContainText(/root › digit.*10 of\s+49,152\s+tokens.*blocked:\s+needs a digit/s);
  await expect(page.locator('.cm-activeRule')).toHaveText(['[0-9]']);
  await expect(page.locator('.cm-openRule')).toHaveText(['digit']);
  await expect(inspector.getByRole('row').nth(3)).toBeInViewport();
  await expect(page.getByRole('heading', { name: 'Generate' })).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);
  await tokens.press('ArrowRight');
  await expect(tokens.getByRole('option', { selected: true })).toHaveAccessibleName('“ legs”, forced');
  await page.getByRole('button', { name: 'Previous token' }).click();

  await inspector.getByRole('button', { name: 'Branch with' }).first().click();
  await expect(tokens.getByRole('option').first()).toHaveAccessibleName(/picked/);
  // After the picked digit the model may want another, which is reported.
  await expect(loaded.status).toContainText('The answer fits the grammar');
  await expect(tokens).toHaveText(/^\d legs in all, for sure$/);
  await expect(tokens).not.toHaveText(answer);
  await page.getByRole('button', { name: 'Original' }).click();
  await expect(tokens).toHaveText(answer);

  await page.getByRole('tab', { name: 'Side by side' }).click();
  await page.getByRole('button', { name: 'Compare' }).click();
  await expect(page.getByText('The free answer would not have fitted')).toBeVisible(LOADING);
  await expect(page.getByRole('region', { name: 'Free answer' })).toContainText(/cat/i);
  await expect(loaded.output).toHaveText(answer);
});

test('a trigger leaves the start free and holds the rest', async ({ loaded }) => {
  const { page } = loaded;
  await page.getByRole('button', { name: 'More settings' }).click();
  await page.getByRole('button', { name: 'Add trigger' }).click();
  await page.getByRole('textbox', { name: 'Trigger 1' }).fill('France');
  const job = {
    grammar: 'root ::= "France has " [0-9] " cats"',
    prompt: 'What is the capital of France, and what is it known for?',
  };
  expect(await loaded.run(job)).toMatch(/^The capital of France has \d cats$/);
  await expect(loaded.status).toContainText('From its trigger on');

  await page.getByRole('tab', { name: 'Side by side' }).click();
  await page.getByRole('button', { name: 'Compare' }).click();
  await expect(page.getByText('Its token 5, “ is”, would have been blocked')).toBeVisible(LOADING);
  await page.getByRole('textbox', { name: 'Trigger 1' }).fill('Spain');
  await loaded.run({ ...job, grammar: 'root ::= "Spain"', maxTokens: 3 });
  await page.getByRole('button', { name: 'Compare' }).click();
  await expect(page.getByText('The free answer fired no trigger')).toBeVisible(LOADING);
  await page.getByRole('button', { name: 'Remove trigger 1' }).click();
  await page.getByRole('button', { name: 'More settings' }).click();
});

test('with tools it is a conversation, and a call that was cut off takes no result', async ({ loaded }) => {
  const { page } = loaded;
  const parameters = { type: 'object', properties: { city: { enum: ['Oslo', 'Rome'] } }, required: ['city'] };
  await loaded.fill({ grammar: '', prompt: '', maxTokens: 4 });
  await loaded.kind('Tools').check();
  await page
    .getByRole('textbox', { name: 'Tools' })
    .fill(JSON.stringify([{ type: 'function', function: { name: 'weather', parameters } }]));
  await page.getByRole('textbox', { name: 'System message' }).fill('');
  await loaded.prompt.fill('Weather in Oslo?');
  await page.getByRole('button', { name: 'More settings' }).click();
  const choice = page.getByRole('combobox', { name: 'Tool choice' });
  await choice.selectOption('required');
  await page.getByRole('checkbox', { name: 'Close in time' }).uncheck();
  await loaded.run();
  const result = page.getByRole('textbox', { name: 'Result of weather' });
  await expect(loaded.status).toContainText('Cut off');
  await expect(result).toHaveCount(0);

  await page.getByRole('checkbox', { name: 'Close in time' }).check();
  await loaded.setting('Max tokens').fill('40');
  await page.getByRole('button', { name: 'Try again' }).click();
  await result.fill('Snow', LOADING);
  const card = page.getByRole('group', { name: 'Call of weather' });
  await expect(card).toContainText(/"city": ?"(Oslo|Rome)"/);

  await page.getByRole('button', { name: 'Send, no more calls' }).click();
  expect(await loaded.finished()).toMatch(/snow/i);
  await expect(card).toContainText(/Answered.*Result Snow/s);

  // "Must call" holds again in the next turn.
  await page.getByRole('textbox', { name: 'Next message' }).fill('And in Rome?');
  await page.keyboard.press('Enter');
  await expect(result).toBeVisible(LOADING);
  await expect(card).toHaveCount(2);

  await page.getByRole('tab', { name: 'Side by side' }).click();
  await page.getByRole('button', { name: 'Compare' }).click();
  await expect(page.getByText(/The free answer would (not )?have fitted/)).toBeVisible(LOADING);
  await expect(loaded.output).toContainText('{"tool_call": {"name": "weather"');
  await expect(page.getByRole('region', { name: 'Free answer' })).not.toBeEmpty();

  await choice.selectOption('auto');
  await page.getByRole('button', { name: 'More settings' }).click();
  await page.getByRole('tab', { name: 'Conversation' }).click();
  await page.getByRole('button', { name: 'Reset' }).click();
  await expect(card).toHaveCount(0);
});
