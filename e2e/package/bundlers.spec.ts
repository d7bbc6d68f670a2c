import { spawn } from 'node:child_process';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import sirv from 'sirv';
import { tinyCheckpoint, writeTinyCheckpoint } from '../../src/model/testing/tiny-checkpoint.ts';
import { ISOLATION } from '../../src/ui/offline/isolation-headers.ts';
import { expectThreads } from '../support/page-engine.ts';
import { expect, test } from './fixtures.ts';
import { listen } from './hub.ts';
import { copyExample, run, userEnv } from './project.ts';

/** A tiny model names any of the cities. */
const ANY_ANSWER = /^It is (London|Paris|Rome)\. \(fits the grammar: true\)$/;
/** Only a script that holds web-llm is larger. */
const WEB_LLM_BYTES = 4e6;

async function answerAt(page: Page, url: string, options: Record<string, string>) {
  await page.goto(`${url}?${new URLSearchParams(options)}`);
  return page.locator('body > output:not(:empty)').textContent();
}

/** Each element checks its constraint in a worker of its own. */
async function expectElementsToCheck(page: Page) {
  const editor = page.locator('bridle-editor');
  await editor.evaluate((element) => void Object.assign(element, { grammar: 'root ::= nowhere' }));
  await expect(editor.getByRole('region', { name: 'Problems' })).toContainText('nowhere');
  await page.evaluate(() => document.body.append(document.createElement('bridle-playground')));
  await expect(page.getByText('3 of 3 pass')).toBeVisible();
}

/** A playground keeps its model, so its threads can be counted. */
async function expectPlaygroundOnThreads(page: Page, model: string) {
  const text = await page.locator('bridle-playground').evaluate(async (element, model) => {
    Object.assign(element, { model, regex: 'yes|no' });
    return (await element.run()).text;
  }, model);
  expect(text).toMatch(/^(yes|no)$/);
  // A checker for each element, and the model's.
  await expectThreads(page, 3);
}

/** Serves a build with the isolation headers and then without, and has it run on the CPU, WebGPU and web-llm. */
async function expectBuildToWork(page: Page, folder: string, realHub?: string) {
  let largestScript = 0;
  let headers: object = ISOLATION;
  const site = await listen(
    sirv(folder, {
      dev: true,
      setHeaders: (response, path, { size }) => {
        response.setHeaders(new Map(Object.entries(headers)));
        if (path.endsWith('.js')) largestScript = Math.max(largestScript, size);
      },
    }),
  );
  try {
    await writeTinyCheckpoint(join(folder, 'tiny'));
    expect(await answerAt(page, site.url, realHub ? { hub: realHub } : { model: '/tiny/' })).toMatch(
      realHub ? /^It is Paris\. \(fits the grammar: true\)$/ : ANY_ANSWER,
    );
    await expectElementsToCheck(page);
    await expectPlaygroundOnThreads(page, '/tiny/');

    headers = {};
    expect(await answerAt(page, site.url, { model: '/tiny/' })).toMatch(ANY_ANSWER);
    // A real model takes seconds a token on the software adapter.
    expect(await answerAt(page, site.url, { model: '/tiny/', device: 'webgpu' })).toMatch(ANY_ANSWER);
    expect(largestScript).toBeLessThan(WEB_LLM_BYTES);

    // This refusal comes after web-llm has been imported.
    expect(await answerAt(page, site.url, { model: 'Qwen3-0.6B', hub: '/none' })).toMatch(
      /^(device_unsupported|model_not_found): /,
    );
    expect(largestScript).toBeGreaterThan(WEB_LLM_BYTES);
  } finally {
    site.close();
  }
}

test("Vite's dev server generates", async ({ page, project, host }) => {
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
    const model = host.serve('tiny', tinyCheckpoint());
    expect(await answerAt(page, url, { model })).toMatch(ANY_ANSWER);
    await expectElementsToCheck(page);
    await expectPlaygroundOnThreads(page, model);
  } finally {
    vite.kill();
  }
});

test('a Vite build generates on the real model, and reports a worker that is missing', async ({
  page,
  project,
  hub,
}) => {
  await run(project, 'npm', 'run', 'build');
  await expectBuildToWork(page, join(project, 'dist'), hub);

  const serveFile = sirv(join(project, 'dist'));
  const broken = await listen((request, response) =>
    request.url.includes('/inference-') ? response.writeHead(404).end() : serveFile(request, response),
  );
  const answer = await answerAt(page, broken.url, { hub }).finally(broken.close);
  expect(answer).toMatch(/^worker_failed: The worker's script could not be loaded/);
});

test('a webpack build generates', async ({ page, project }) => {
  const example = await copyExample('webpack', join(project, 'webpack'));
  expect(await run(example, 'npm', 'run', 'build')).not.toMatch(/WARNING in \./);
  await expectBuildToWork(page, example);
});
