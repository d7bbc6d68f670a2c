import { expect, test } from './support/fixtures.ts';

test('a checker that cannot load says so, and recovers', async ({ visit, network }) => {
  network.unavailable = /\/check-/;
  const { grammar, problems } = await visit();
  await expect(problems).toContainText('The checker failed');
  network.unavailable = undefined;
  await grammar.fill('root ::= "a"');
  await expect(problems).toHaveText('No problems');
});

test('a runaway check is ended and explained, and the next check works', async ({ visit, page }) => {
  const { grammar, problems } = await visit();
  await expect(problems).toHaveText('No problems');
  // No grammar is known to run away, so the worker is made to spin where it would report a fault.
  await page.workers()[0].evaluate(() => {
    const reply = self.postMessage.bind(self);
    self.postMessage = (message) => {
      while (message.value?.diagnostics?.length);
      reply(message);
    };
  });

  await grammar.fill('root ::= missing');
  await expect(problems).toContainText('Checking was ended');
  await grammar.fill('root ::= "a"');
  await expect(problems).toHaveText('No problems');
});

test('a result for text that has since changed is dropped', async ({ visit, page }) => {
  const { grammar, problems } = await visit();
  await expect(problems).toHaveText('No problems');
  const held = await page.workers()[0].evaluateHandle(() => {
    const reply = self.postMessage.bind(self);
    const replies: (() => void)[] = [];
    self.postMessage = (message) =>
      message.value?.diagnostics ? replies.push(() => reply(message)) : reply(message);
    return replies;
  });
  const heldCount = () => held.evaluate((replies) => replies.length);

  await grammar.fill('root ::= earlier');
  await expect.poll(heldCount).toBe(1);
  await grammar.fill('root ::= later');
  await held.evaluate((replies) => replies[0]());
  await expect.poll(heldCount).toBe(2);
  expect(await problems.textContent()).not.toContain('earlier');
  await held.evaluate((replies) => replies[1]());
  await expect(problems).toContainText('later');
});
