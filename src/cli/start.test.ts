import { spawnSync } from 'node:child_process';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { listen } from '../model/testing/scratch.ts';

const script = fileURLToPath(new URL('start.ts', import.meta.url));
const start = (...args) =>
  spawnSync(process.execPath, ['--import', 'tsx', script, ...args], { encoding: 'utf8', timeout: 60_000 });
const failure = (words) => ({ status: 1, stderr: expect.stringContaining(words) });

test.each([
  [['--port', 'http'], '"http" is not a port'],
  [['--port', '70000'], '"70000" is not a port'],
  [['--prot', '1'], 'Usage: npm start'],
])('explains the arguments %j', (args, words) => {
  expect(start(...args)).toMatchObject(failure(words));
});

test('explains a port in use', async () => {
  const { port } = new URL(await listen(createServer()));
  expect(start('--port', port)).toMatchObject(failure(`Port ${port} is in use`));
});
