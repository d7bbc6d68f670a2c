import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';
import { commitWorkingTree, copyExample, install, run } from './project.ts';

const start = (example: string) => run(example, 'npm', 'start', '--silent');

test('the packed package generates in Node', async ({ project }) => {
  expect(await start(await copyExample('node', join(project, 'node')))).toBe('{"name":"Ada","age":36}\n');
});

test('the packed command pulls a model, and the matcher steers a loop of our own', async ({ project }) => {
  expect(await start(await copyExample('own-loop', join(project, 'own-loop')))).toMatch(
    /^The capital of France is Paris!$/m,
  );
});

test('an install from git builds the same package, and generates in Node', async ({ project, scratch }) => {
  const example = await copyExample('node', join(scratch, 'from-git'));
  await install(example, await commitWorkingTree(join(scratch, 'bridle.git')));

  const filesIn = async (folder: string) => {
    const names = await readdir(join(folder, 'node_modules/bridle'), { recursive: true });
    // A chunk's hash can depend on where it was built.
    return names.map((name) => name.replace(/-[\w-]{8}\./, '.')).sort();
  };
  expect(await filesIn(example)).toEqual(await filesIn(project));
  expect(existsSync(join(example, 'node_modules/.bin/bridle'))).toBe(true);
  expect(await start(example)).toBe('{"name":"Ada","age":36}\n');
});
