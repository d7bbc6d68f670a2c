import { mkdir, readdir, readFile, stat, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { scratchCache, scratchFolder, serveFiles } from '../../model/testing/scratch.ts';
import { tinyCheckpoint } from '../../model/testing/tiny-checkpoint.ts';
import { runBridle } from '../testing/run-bridle.ts';

const WEIGHTS = 'model.safetensors';
const served = tinyCheckpoint();
let folder, hub;
const pull = () => runBridle(['pull', 'a/b', '--hub', hub.origin, '--to', folder]);

beforeEach(async () => {
  await scratchCache();
  folder = await scratchFolder();
  hub = await serveFiles(served);
});

/** The same size and header, as a fine-tune's weights have. */
function tuned(weights) {
  const copy = Buffer.from(weights);
  copy[copy.length - 2] ^= 1;
  return copy;
}

test.each([
  [WEIGHTS, tuned(served.get(WEIGHTS))],
  ['config.json', '{}'],
  ['tokenizer.json', ''],
  ['chat_template.jinja', 'my own'],
  ['additional_chat_templates/tool_use.jinja', 'my own'],
  ['model.safetensors.index.json', '{}'],
  ['model-00001-of-00002.safetensors', 'a shard that one file would outrank'],
  ['mlc-chat-config.json', '{}'],
])("writes nothing into a folder with the user's own %s", async (name, content) => {
  await writeFile(join(folder, 'config.json'), served.get('config.json'));
  await mkdir(dirname(join(folder, name)), { recursive: true });
  await writeFile(join(folder, name), content);
  const before = await readdir(folder, { recursive: true });

  expect(await pull()).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(name) });
  expect(await readdir(folder, { recursive: true })).toEqual(before);
  expect(await readFile(join(folder, name))).toEqual(Buffer.from(content));
});

test('keeps a link whose target is out of reach', async () => {
  await symlink(join(folder, 'unmounted/weights'), join(folder, WEIGHTS));
  expect((await pull()).code).toBe(1);
  expect(await readdir(folder)).toEqual([WEIGHTS]);
});

test('completes an earlier copy, and touches nothing that is there', async () => {
  const theirs = { [WEIGHTS]: served.get(WEIGHTS), 'README.md': 'notes', 'config.json.partial': 'a draft' };
  for (const [name, content] of Object.entries(theirs)) await writeFile(join(folder, name), content);
  const { ino } = await stat(join(folder, WEIGHTS));

  expect((await pull()).code).toBe(0);
  expect(new Set(await readdir(folder))).toEqual(new Set([...served.keys(), ...Object.keys(theirs)]));
  expect(await readFile(join(folder, 'config.json.partial'), 'utf8')).toBe('a draft');
  expect((await stat(join(folder, WEIGHTS))).ino).toBe(ino);
});
