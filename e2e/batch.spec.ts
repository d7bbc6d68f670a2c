import type { Page } from '@playwright/test';
import { tinyCheckpoint } from '../src/model/testing/tiny-checkpoint.ts';
import { expectAccessible } from './support/axe.ts';
import { dropFiles } from './support/drop.ts';
import { expect } from './support/fixtures.ts';
import { test } from './support/models.ts';
import { shellOn } from './support/shell.ts';

const ROWS = 3000;
const rowsOn = (page: Page) => page.getByRole('grid', { name: 'Rows' }).locator('tbody tr');

test('a dropped file fills a table, goes on after a reload, and downloads', async ({ visit, host, page }) => {
  const { fill, prompt, status, runButton, stopButton, button, downloadedBy } = shellOn(
    (await visit({ model: host.serve('tiny', tinyCheckpoint()), device: 'wasm' })).page,
  );
  await fill({ grammar: 'root ::= "yes"', prompt: 'Is it {Txet}?' });
  await dropFiles(page, { 'bad.csv': Buffer.from('Text,Label\n"open,yes\n') });
  await expect(page.getByText(/bad.csv was not opened. Line 2/)).toBeVisible();

  const lines = Array.from({ length: ROWS }, (_, index) => `"=${index};\né";${index % 2 ? 'no' : 'yes'}\r\n`);
  await dropFiles(page, { 'rows.csv': Buffer.from(`\uFEFFText;Label\r\n\r\n${lines.join('')}`) });
  await expect(status).toContainText('{Txet} names no column');
  await prompt.fill('Is it {Text}?');

  /** Runs until more than `count` rows are done, and gives how many are. */
  async function runPast(count: number) {
    await runButton.click();
    const done = async () =>
      Number(await page.getByRole('progressbar', { name: 'Rows done' }).getAttribute('value'));
    await expect.poll(done, { intervals: [20] }).toBeGreaterThan(count);
    await stopButton.click();
    await expect(status).toContainText('Unfinished');
    return Number(/([\d,]+) of/.exec(await status.innerText())?.[1].replace(',', ''));
  }
  const first = await runPast(2);
  await page.reload();
  await expect(runButton).toHaveAccessibleName(`Run ${(ROWS - first).toLocaleString('en')} more rows`);
  const done = await runPast(first);
  await expect(page.getByRole('group', { name: 'Score' })).toContainText(
    `(${Math.ceil(done / 2)} of ${done})`,
  );

  const csv = await downloadedBy(() => button('Download CSV').click());
  expect(csv).toMatch(/^\uFEFFText;Label;value;status;confidence;note\r\n"'=0;\né";yes;yes;ok;/);
  expect(csv.match(/(?<='=)\d+/g)?.map(Number)).toEqual([...Array(done).keys()]);

  await page.getByRole('grid').focus();
  for (const key of ['Home', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByRole('group', { name: 'Row 2' })).toContainText('Is it =1');
  await expect(page.getByRole('listbox', { name: 'Tokens' })).toContainText('yes');
  await button('All rows').click();
  await expect(page.getByRole('grid')).toBeFocused();

  await prompt.fill('Was it {Text}?');
  await runPast(0);
  await page.getByRole('button', { name: /^Batch:/ }).click();
  await page.getByRole('menuitemradio', { name: /Is it/ }).click();
  await button('Restore what it was asked').click();
  await expect(prompt).toHaveValue('Is it {Text}?');
  await expect(runButton).toHaveAccessibleName(`Run ${(ROWS - done).toLocaleString('en')} more rows`);
});

test('labels are chosen among, and calibrated without another run', async ({ visit, host, page }) => {
  const { fill, status, button, downloadedBy } = shellOn(
    (await visit({ model: host.serve('tiny', tinyCheckpoint()), device: 'wasm' })).page,
  );
  const [choose, calibrate] = [/^Choose among the 2/, /^Calibrate/].map((name) =>
    page.getByRole('checkbox', { name }),
  );
  await fill({ grammar: 'root ::= "a" | "longer"', prompt: 'Is it {Text}?' });
  // Equal rows are their own mean, so calibration leaves nothing to choose by.
  await dropFiles(page, { 'rows.csv': Buffer.from('Text\nsame\nsame\n') });
  await choose.check();
  await button('Run 2 rows').click();
  await expect(status).toContainText('Finished');
  await expect(rowsOn(page)).toHaveText([/same\s+a\s+(99|100)%/, /same\s+a\s+(99|100)%/]);

  await calibrate.check();
  await expect(button('2 unsure')).toBeVisible();
  expect(await downloadedBy(() => button('Download CSV').click())).toMatch(/same,\w+,ok,0\.5/);
  await page.reload();
  await expect(choose).toBeChecked();
  await expect(status).toContainText('Finished');
  await rowsOn(page).first().click();
  await expect(page.getByRole('list', { name: 'Probability of each label' })).toHaveText(
    /^(\w+ (49|5\d)%){2}$/,
  );
  await button('All rows').click();
  await choose.uncheck();
  await expect(status).toContainText('Choosing is now off');
});

/** Writes the database as version 1 has it. Users have such databases, so this must keep opening. */
function storeVersion1(count: number) {
  const source = '{"type": "object", "properties": {"id": {"type": "integer"}, "total": {"maximum": 1000}}}';
  const question = { constraint: { kind: 'schema', source }, system: '', prompt: '{Text}' };
  const job = { question, settings: { seed: 1 }, model: 'some/model', isSeedDrawn: true };
  const opening = indexedDB.open('bridle-batches', 1);
  opening.onupgradeneeded = () => {
    const [batches, files, results] = ['batches', 'files', 'results', 'traces'].map((name) =>
      opening.result.createObjectStore(name),
    );
    batches.put({ id: 'a', fileName: 'old.csv', createdAt: 1, openedAt: 1, job }, 'a');
    const lines = Array.from({ length: count }, (_, index) => `Invoice ${index + 1}\n`);
    files.put(new TextEncoder().encode(`Text\n${lines.join('')}`).buffer, 'a');
    for (const index of lines.keys()) {
      const overruled = index === count - 1 ? [{ pointer: '/total', wanted: '2499.00', probability: 1 }] : [];
      const confidence = index === 1 ? 0.4 : 0.9;
      const result = {
        status: overruled.length > 0 ? 'overruled' : 'ok',
        value: { id: 1234567890123456789n, total: overruled.length > 0 ? null : 5 },
        fields: { '/id': { confidence } },
        confidence,
        overruled,
      };
      results.put({ index, result }, ['a', index]);
    }
  };
  return new Promise((resolve) => (opening.onsuccess = () => resolve(opening.result.close())));
}

test('a stored batch opens with its marks and digits, and draws only the rows in sight', async ({
  visit,
  page,
}) => {
  const { status, button, downloadedBy } = shellOn((await visit()).page);
  await page.evaluate(storeVersion1, ROWS);
  await page.getByRole('radio', { name: 'Batch' }).check();
  await expect(status).toContainText('Of 3,000 rows: 1 overruled');
  const rows = rowsOn(page);
  await expect(rows.nth(1).getByRole('mark')).toHaveText('1234567890123456789');
  await expect(rows.nth(1)).toContainText('unsure');
  await expectAccessible(page);

  await page.getByRole('grid').press('End');
  await expect(rows.last()).toContainText('Invoice 3000');
  await expect(rows.last()).toBeInViewport();
  await expect(rows.last().getByTitle('the model wanted “2499.00”')).toBeVisible();
  expect(await rows.count()).toBeLessThan(50);
  await button('1 unsure').click();
  await expect(rows).toHaveText([/Invoice 2 /]);
  expect(await downloadedBy(() => button('Download CSV').click())).toContain(
    'Invoice 1,1234567890123456789,5,ok',
  );

  await page.getByRole('button', { name: /^Batch:/ }).click();
  await page.getByRole('menuitem', { name: 'Delete this batch…' }).click();
  await button('Delete').click();
  await expect(button('Choose a CSV file')).toBeVisible();
  await page.reload();
  await expect(button('Choose a CSV file')).toBeVisible();
});

test('batches that a newer page stored are left alone, and the page says that it saves none', async ({
  visit,
  page,
}) => {
  await visit();
  await page.evaluate(
    () => new Promise((resolve) => (indexedDB.open('bridle-batches', 2).onsuccess = () => resolve(0))),
  );
  await dropFiles(page, { 'rows.csv': Buffer.from('Text\nHello\n') });
  await expect(page.getByText(/Not saved.*A newer Bridle/)).toBeVisible();
  await expect(rowsOn(page)).toHaveText([/Hello/]);
});
