import { basename } from 'node:path';
import { tinyModelGguf } from '../src/model/weights/testing/checkpoint-gguf.ts';
import { testModelGguf } from '../src/model/weights/testing/test-model-gguf.ts';
import { writeGguf, writeSplitGguf } from '../src/model/weights/testing/write-gguf.ts';
import { expectAccessible } from './support/axe.ts';
import { dropFiles, dropPaths, onDisk } from './support/drop.ts';
import { expect } from './support/fixtures.ts';
import { openManager, test } from './support/models.ts';
import { expectThreads } from './support/page-engine.ts';

const letters = { grammar: 'root ::= [a-z]{12}', prompt: 'Go' };

test('a dropped GGUF of the real model answers rightly, on threads', async ({ visit, network, page }) => {
  const path = await testModelGguf('Q8_0');
  const playground = await visit();
  await dropPaths(page, [path]);
  await expect(page.getByRole('banner')).toContainText(`${basename(path)} is stored and selected`);
  await expectAccessible(page);

  expect(JSON.parse(await playground.run())).toEqual({ name: 'Ada Lovelace', born: 1815, city: 'London' });
  expect(await playground.run({ prompt: 'What is the capital of France?', maxTokens: 7 })).toBe(
    'The capital of France is Paris.',
  );
  // The checker's and the model's.
  await expectThreads(page, 2);
  expect(network.requested.filter((path) => path.startsWith('/hub'))).toEqual([]);
});

test('split parts give the answer of the whole file, and a bad file of the same name costs nothing', async ({
  visit,
  page,
}) => {
  const { settings, tensors, bytes } = await tinyModelGguf();
  const [first, second] = writeSplitGguf(settings, tensors, 2);
  const playground = await visit();
  const news = page.getByRole('banner');
  await dropFiles(page, { 'tiny.gguf': bytes });
  await expect(news).toContainText('stored and selected');
  const answer = await playground.run(letters);
  expect(answer).toMatch(/^[a-z]{12}$/);

  for (const [bad, words] of [
    [writeGguf({ ...settings, 'general.architecture': 'mamba' }, tensors), /mamba/],
    [bytes.subarray(0, -1000), /cut short.*not kept: use another copy/],
  ]) {
    await dropFiles(page, { 'tiny.gguf': bad });
    await expect(news).toContainText(words);
    await expect(news).toContainText('The stored model of this name is kept');
  }

  const manager = await openManager(page);
  const parts = await onDisk({ 'two-00001-of-00002.gguf': first, 'two-00002-of-00002.gguf': second });
  await manager.chooseFiles(parts.slice(0, 1));
  await expect(manager.dialog).toContainText('two-00002-of-00002.gguf is missing');
  await manager.chooseFiles(parts);
  await expect(manager.row('two-00001')).toContainText(/kB\s+Stored/);

  await visit();
  for (const id of ['file:tiny.gguf', 'file:two-00001-of-00002.gguf']) {
    await playground.model.selectOption(id);
    expect(await playground.run(letters)).toBe(answer);
  }
  await openManager(page);
  await manager.press('Delete tiny.gguf');
  await manager.press('Really delete tiny.gguf');
  await expect(manager.row('tiny.gguf')).toHaveCount(0);
  await visit();
  await expect(playground.model).toContainText('two-00001');
  await expect(playground.model).not.toContainText('tiny.gguf');
});

test('a GGUF is added by its URL or its quantisation, and then runs with no host', async ({
  visit,
  host,
  network,
  page,
}) => {
  const { bytes } = await tinyModelGguf();
  const url = `${host.serve('files', new Map([['tiny.gguf', bytes]]))}tiny.gguf`;
  network.files.set('/hub/me/tiny-GGUF/resolve/main/tiny-Q8_0.gguf', bytes);
  network.files.set('/hub/api/models/me/tiny-GGUF/tree/main?recursive=true', '[{"path":"tiny-Q8_0.gguf"}]');
  const playground = await visit();
  const manager = await openManager(page);
  for (const [typed, id] of [
    [url, url],
    ['hf.co/me/tiny-GGUF:Q8_0', 'me/tiny-GGUF:Q8_0'],
  ]) {
    await manager.add(typed);
    await manager.press(`Download ${id}`);
    await expect(manager.row(id)).toContainText(/kB\s+Stored/);
  }

  network.requested.length = host.requested.length = 0;
  await visit();
  for (const id of [url, 'me/tiny-GGUF:Q8_0']) {
    await playground.model.selectOption(id);
    expect(await playground.run(letters)).toMatch(/^[a-z]{12}$/);
  }
  expect([...host.requested, ...network.requested.filter((path) => path.startsWith('/hub'))]).toEqual([]);
});
