import type { Page } from '@playwright/test';
import { expectAccessible } from './support/axe.ts';
import { explainOn } from './support/explain.ts';
import { expect, test } from './support/fixtures.ts';

const selection = (page: Page) => () => page.evaluate(() => getSelection()?.toString());

test('the diagram leads to the source, by mouse and by keyboard', async ({ visit }) => {
  const { page, grammar } = await visit();
  const { diagram, diagramTab, box } = explainOn(page);
  await grammar.fill('root ::= ("yes" | "<i>no")? digits\ndigits ::= [0-9]{2,4}');
  await diagramTab.click();

  await box('"<i>no", alternative 2 of 2, optional').click();
  await expect.poll(selection(page)).toBe('"<i>no"');
  await expectAccessible(page);

  await box('root').focus();
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press('ArrowRight');
  await expect(box('rule digits')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(box('digits')).toBeFocused();
  await page.keyboard.press('ArrowRight');
  await expect(box('[0-9], 2 to 4 times')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect.poll(selection(page)).toBe('[0-9]');
  await expect(grammar).toHaveText(/digits ::= \[0-9\]\{2,4\}$/);

  await grammar.fill('root ::= (');
  await expect(diagram).toContainText('Not up to date.');
  await expect(box('digits')).toBeVisible();
});

test('regexes, Lark, schemas in YAML and tools have diagrams too', async ({ visit }) => {
  const { page, kind, regex, schema } = await visit();
  const { diagramTab, box } = explainOn(page);
  await diagramTab.click();

  await kind('Regex').check();
  await regex.fill('(?<id>\\p{Lu}+)-x');
  await box('\\p{Lu}, repeated, in “id”').click();
  await expect.poll(selection(page)).toBe('\\p{Lu}');

  await kind('JSON Schema').check();
  await schema.fill('properties:\n  born: { type: string, format: date }');
  await box('string date, optional').click();
  await expect.poll(selection(page)).toBe('format');

  await kind('Lark').check();
  await box(/^rule FRUIT/).click();
  await expect.poll(selection(page)).toBe('FRUIT');

  await kind('Tools').check();
  await box(/weather$/).click();
  await expect.poll(selection(page)).toContain('name');
});

test('of 500 rules only those in sight are drawn, and a reference jumps to any', async ({ visit }) => {
  const { page, grammar } = await visit();
  const { diagram, diagramTab, box } = explainOn(page);
  const rules = Array.from({ length: 500 }, (_, index) => `r${index} ::= "a${index}" r${index + 1}?`);
  await grammar.fill(['root ::= r0 | r500', ...rules, 'r500 ::= "last"'].join('\n'));
  await diagramTab.click();

  await box('rule r500, alternative 2 of 2').click();
  await expect(box('"last"')).toBeInViewport();
  await expect(box('"a250"')).toHaveCount(0);
  expect(await diagram.locator('rect').count()).toBeLessThan(60);
});
