import { expect, test } from '../support/fixtures.ts';
import { shellOn } from '../support/shell.ts';

// The opening example of each kind is run by other tests.
const ANSWERS = {
  'Number pair': '[8, "eight"]',
  Classification: 'The sentiment is positive',
  SQL: "SELECT * FROM books WHERE author = 'Jane Austen';",
  'Chess moves': '1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5',
  Arithmetic: '(2 + 3) = 5',
  'Think, then answer': expect.stringMatching(/3 \+ 4 = 7.*\nThe answer is 7\.$/),
  YAML: expect.stringMatching(/^title: "?Dune"?\nauthor: "?Frank Herbert"?\nyear: 1965\n?$/),
};

test('the examples give sensible answers on the test model', async ({ loaded }) => {
  const { page, example, workspace, button, run } = shellOn(loaded.page);
  // In a workspace of its own, since other tests share the page.
  await workspace('New');
  const answers: Record<string, string> = {};
  for (const title of Object.keys(ANSWERS)) {
    await example(title);
    answers[title] = await run();
  }
  await example('Quotes');
  await run();
  await expect
    .soft(page.getByRole('region', { name: 'Source' }).getByRole('mark'))
    .toHaveText(['Ingrid Berg', 'Aurora Lamp', 'Oslo']);
  await example('Weather tools');
  await run();
  await expect
    .soft(page.getByRole('group', { name: 'Call of get_weather' }))
    .toContainText(/"city": "London"/);
  await workspace('Delete…');
  await button('Delete').click();
  expect(answers).toEqual(ANSWERS);
});
