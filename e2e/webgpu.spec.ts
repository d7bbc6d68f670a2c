import { tinyCheckpoint } from '../src/model/testing/tiny-checkpoint.ts';
import { expect, test } from './support/fixtures.ts';

// A real model takes seconds a token on the software adapter, so this one is tiny and random.
test('WebGPU writes under a grammar what WASM writes', async ({ visit, network, page }) => {
  for (const [name, bytes] of tinyCheckpoint()) network.files.set(`/tiny/${name}`, bytes);

  async function generateOn(device: string, badge: string) {
    const { run, status } = await visit({ model: '/tiny/', device });
    const text = await run({
      grammar: String.raw`root ::= "[" [0-9]{4} ", \"" [a-z]{12} "\"]"`,
      prompt: 'Write a number and a word, and put them both in square brackets.',
      maxTokens: 32,
    });
    await expect(status).toContainText('The answer fits');
    await expect(page.getByText(badge)).toBeVisible();
    return { text, tokens: parseInt(await page.getByText(/tokens\/s$/).innerText()) };
  }

  const onWasm = await generateOn('wasm', 'Loaded on CPU');
  expect(onWasm.text).toMatch(/^\[[0-9]{4}, "[a-z]{12}"\]$/);
  expect(await generateOn('webgpu', 'Loaded on GPU')).toEqual(onWasm);
});
