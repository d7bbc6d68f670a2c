import { tinyCheckpoint } from '../src/model/testing/tiny-checkpoint.ts';
import { expect } from './support/fixtures.ts';
import { openManager, test } from './support/models.ts';
import { shellOn } from './support/shell.ts';

const yesOrNo = { grammar: 'root ::= "yes" | "no"', prompt: 'Is it?' };

test('no slip loses a conversation, and a message that is too long can be edited', async ({
  visit,
  host,
  page,
}) => {
  const config = { max_position_embeddings: 2048 };
  const { kind, prompt, setting, status, button, run, workspace } = shellOn(
    (await visit({ model: host.serve('tiny', tinyCheckpoint({ config })), device: 'wasm' })).page,
  );
  await kind('Tools').check();
  const tool = { name: 'ping', parameters: { type: 'object', properties: {}, additionalProperties: false } };
  await page
    .getByRole('textbox', { name: 'Tools' })
    .fill(JSON.stringify([{ type: 'function', function: tool }]));
  await page.getByRole('button', { name: 'More settings' }).click();
  await page.getByRole('combobox', { name: 'Tool choice' }).selectOption('required');
  await run();

  const result = page.getByRole('textbox', { name: 'Result of ping' });
  await result.fill('long '.repeat(2000));
  await button('Send result').click();
  await expect(status).toContainText('Shorten it');
  await button('Edit last message').click();
  await expect(result).toHaveValue('long '.repeat(2000));
  await result.fill('Pong');
  await button('Send result').click();
  await result.fill('Not yet sent');

  async function expectKept() {
    await expect(page.getByText('Result Pong')).toBeVisible();
    await expect(result).toHaveValue('Not yet sent');
  }
  await setting('Max tokens').press('Enter');
  await prompt.press('Control+Enter');
  await expect(page.getByText('does not end a conversation')).toBeVisible();
  await expectKept();
  for (const end of [run, () => button('Reset').click()]) {
    await end();
    await expect(page.getByText('Result Pong')).toBeHidden();
    await button('Bring it back').click();
    await expectKept();
  }

  await workspace('New');
  await expect(status).toContainText('Ready');
  await expect(result).toHaveCount(0);
  await workspace('My workspace');
  await expectKept();
});

test('a double click acts once, but selects a word and repeats an undo', async ({ visit, page }) => {
  const { grammar, problems, button, example } = shellOn((await visit()).page);
  const removals = page.getByRole('button', { name: /^Remove test/ });
  await expect(removals).toHaveCount(3);
  await removals.first().dblclick();
  await expect(removals).toHaveCount(2);

  await grammar.fill('root ::= "x"\nfirst ::= "y"\nsecond ::= "z"\n');
  await problems.getByRole('button', { name: 'Delete the rule' }).last().dblclick({ delay: 200 });
  await expect(grammar).toContainText('first');
  await expect(grammar).not.toContainText('second');
  await grammar.getByText('first').dblclick();
  expect(await page.evaluate(() => String(getSelection()))).toBe('first');

  await example('SQL');
  await example('Chess');
  await button('Undo').dblclick();
  await expect(grammar).toContainText('first');
});

test('with storage full, each unsaved workspace is offered', async ({ visit, page }) => {
  const { prompt, workspace, button, downloadedBy } = shellOn((await visit()).page);
  await prompt.fill('Saved');
  await workspace('New');
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException('Full', 'QuotaExceededError');
    };
  });
  await prompt.fill('No room');
  await workspace('My workspace');
  expect(await downloadedBy(() => button('Save “Untitled” as a file').click())).toContain('No room');
});

test('Run starts no download that was not announced, and Cancel ends one', async ({ visit, host, page }) => {
  const [first, second] = ['first', 'second'].map((name) => host.serve(name, tinyCheckpoint()));
  const { run, runButton, status, button, grammar } = shellOn(
    (await visit({ model: first, device: 'wasm' })).page,
  );
  const notice = page.getByText(/^Run downloads/);
  await run(yesOrNo);
  await expect(notice).toHaveCount(0);

  // With an answer on screen, and after a double click that must not pass the confirmation.
  let manager = await openManager(page);
  await manager.row(first).getByRole('button', { name: 'Delete' }).dblclick();
  await manager.press(`Really delete ${first}`);
  await expect(notice).toContainText('SmolLM2 360M');

  host.stalled = /model\.safetensors$/;
  await manager.add(second);
  await manager.press(`Download ${second}`);
  await expect(manager.row(second)).toContainText(/\d+ kB of 40\d kB/);
  await manager.close();
  await runButton.click();
  await expect(status).toContainText('Downloading');
  await expect.poll(() => host.requested).toContain('/second/model.safetensors');
  await button('Cancel').click();
  await expect(status).toContainText('Cancelled');
  manager = await openManager(page);
  await expect(manager.row(second)).toContainText('Partly stored');

  // Cancelled under Manage, the run that waited for it does not take it up again.
  await manager.press(`Download ${second}`);
  await manager.close();
  await runButton.click();
  await expect(status).toContainText('Downloading');
  manager = await openManager(page);
  await manager.press(`Cancel ${second}`);
  await manager.close();
  await expect(status).toContainText('Cancelled');

  await grammar.fill('root ::= missing');
  await run();
  await page.getByRole('tab', { name: 'Side by side' }).click();
  await expect(page.getByText('There is no answer yet')).toBeVisible();

  // In a narrow window, the shortcut first shows the pane that has the notice.
  await page.setViewportSize({ width: 320, height: 640 });
  await page.getByRole('tab', { name: 'Constraint' }).click();
  await grammar.fill('root ::= "a"');
  await grammar.press('Control+Enter');
  await expect(page.getByText('Run downloads the rest')).toBeVisible();
  await expect(status).toContainText('Ready');
});

test('a model that has gone from the store is not fetched again unannounced', async ({
  visit,
  host,
  page,
}) => {
  const model = host.serve('tiny', tinyCheckpoint());
  const { run, status, model: picker } = await visit({ model, device: 'wasm' });
  await run(yesOrNo);
  await expect(picker).toContainText('stored');
  await page.evaluate(async () =>
    (await navigator.storage.getDirectory()).removeEntry('bridle', { recursive: true }),
  );
  host.requested.length = 0;
  await run({ ...yesOrNo, contextSize: 100 });
  await expect(status).toContainText('no longer stored');
  await expect(page.getByText(/^Run downloads this model/)).toBeVisible();
  expect(host.requested).toEqual([]);
});

test('Manage does not call a model "Not stored" before it has looked', async ({ visit, page }) => {
  await page.addInitScript(() => void (navigator.storage.getDirectory = () => new Promise(() => {})));
  await visit();
  const { dialog, row } = await openManager(page);
  await expect(row('SmolLM2 135M')).toContainText('Checking');
  await expect(dialog).not.toContainText('Not stored');
});

test('a link’s model stays with the link, and a damaged link is reported once', async ({ visit, page }) => {
  const { model, prompt, shareLink, workspace, masthead } = shellOn(
    (await visit({ model: 'someone/tuned' })).page,
  );
  await prompt.fill('Mine');
  const link = await shareLink();
  await page.goto(`${link}),`);
  await expect(model).toHaveValue('someone/tuned');
  await workspace('My workspace');
  await expect(model).toHaveValue(/SmolLM2/);
  await expect(page).not.toHaveURL(/model=/);

  await page.goto(link.slice(0, -8));
  await expect(masthead).toContainText('This link is damaged');
  await expect(page).not.toHaveURL(/#/);
});
