import { spawn } from 'node:child_process';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import sirv from 'sirv';
import { expect, test } from './fixtures.ts';
import { listen } from './hub.ts';
import { copyExample, run, userEnv } from './project.ts';

/** The worker, ONNX Runtime's script and the page come to a third of this; web-llm alone is twice it. */
const MOST_SCRIPT_BYTES = 3e6;

async function answerAt(page: Page, url: string, hub: string) {
  await page.goto(`${url}?${new URLSearchParams({ hub })}`);
  return page.locator('output:not(:empty)').textContent();
}

/** Serves a folder as a plain static host does, and adds up the scripts that are fetched. */
async function serve(folder: string) {
  const scripts = { bytes: 0 };
  const serveFile = sirv(folder, {
    dev: true,
    setHeaders: (_, path, { size }) => void (scripts.bytes += /\.m?js$/.test(path) ? size : 0),
  });
  return { ...(await listen(serveFile)), scripts };
}

async function expectBuildToGenerate(page: Page, folder: string, hub: string) {
  const site = await serve(folder);
  try {
    expect(await answerAt(page, site.url, hub)).toBe('It is Paris. (fits the grammar: true)');
    expect(site.scripts.bytes).toBeLessThan(MOST_SCRIPT_BYTES);
  } finally {
    site.close();
  }
}

test("Vite's dev server generates", async ({ page, project, hub }) => {
  const vite = spawn('vite', ['--host', '127.0.0.1', '--port', '0'], {
    cwd: project,
    env: userEnv,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const url = await new Promise<string>((resolve, reject) => {
      let printed = '';
      vite.stdout.on('data', (chunk) => {
        const address = /http:\S+(?=\s)/.exec((printed += chunk));
        if (address) resolve(address[0]);
      });
      vite.on('error', reject).on('exit', () => reject(new Error(`Vite ended: ${printed}`)));
    });
    expect(await answerAt(page, url, hub)).toBe('It is Paris. (fits the grammar: true)');
  } finally {
    vite.kill();
  }
});

test('a Vite build generates, and reports a worker that is missing', async ({ page, project, hub }) => {
  await run(project, 'npm', 'run', 'build');
  await expectBuildToGenerate(page, join(project, 'dist'), hub);

  const serveFile = sirv(join(project, 'dist'));
  const broken = await listen((request, response) =>
    request.url.includes('/inference-') ? response.writeHead(404).end() : serveFile(request, response),
  );
  const answer = await answerAt(page, broken.url, hub).finally(broken.close);
  expect(answer).toMatch(/^worker_failed: The worker's script could not be loaded/);
});

test('a webpack build generates', async ({ page, project, hub }) => {
  const example = await copyExample('webpack', join(project, 'webpack'));
  expect(await run(example, 'npm', 'run', 'build')).not.toMatch(/WARNING in \./);
  await expectBuildToGenerate(page, example, hub);
});
