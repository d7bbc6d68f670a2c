import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { serveHub } from '../../src/cli/hub.ts';
import { listen } from '../package/hub.ts';
import { expect } from '../support/fixtures.ts';
import { test as base } from '../support/models.ts';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

/** The policy that the manual gives, for these origins. */
export async function documentedPolicy(scripts: string, hub: string) {
  const manual = await readFile(join(CHECKOUT, 'docs/embedding.md'), 'utf8');
  const [, policy] = /```text\n(default-src[^`]+)```/.exec(manual);
  return policy
    .replaceAll('https://cdn.example', scripts)
    .replaceAll('https://models.example', hub)
    .replaceAll('\n', ' ');
}

interface Server {
  url: string;
  requested: string[];
}

interface Options {
  policy?: string;
  /** False leaves it to the test to load the elements. */
  script?: boolean;
  headers?: Record<string, string>;
}

interface PerTest {
  /** Serves the checkout to other origins, as a CDN does. */
  cdn: Server & { script: string };
  hub: Server;
  /** Opens a page of a third origin that has `body` and the elements' script. */
  embed: (body: string, options?: Options) => Promise<void>;
}

async function withCors(answer, use: (server: Server) => Promise<void>) {
  const requested: string[] = [];
  const { url, close } = await listen((request, response) => {
    requested.push(request.url);
    answer(request, response.setHeader('Access-Control-Allow-Origin', '*'));
  });
  await use({ url, requested });
  close();
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern */
export const test = base.extend<PerTest>({
  cdn: ({}, use) =>
    withCors(sirv(CHECKOUT, { dev: true }), (server) =>
      use({ ...server, script: `${server.url}/dist/element/bridle.js` }),
    ),

  hub: ({}, use) => withCors(({ url }, response) => void serveHub(url, response), use),

  embed: async ({ page, cdn }, use) => {
    const uncaught: Error[] = [];
    page.on('pageerror', (error) => uncaught.push(error));
    let answer;
    const host = await listen((_, response) => answer(response));
    await use(async (body, { policy, script = true, headers } = {}) => {
      const tag = script ? `<script type="module" src="${cdn.script}"></script>` : '';
      answer = (response) =>
        response
          .writeHead(200, {
            'Content-Type': 'text/html; charset=utf-8',
            ...(policy && { 'Content-Security-Policy': policy }),
            ...headers,
          })
          .end(`<!doctype html><html lang="en"><title>Host</title>${tag}<body>${body}`);
      await page.goto(host.url);
    });
    host.close();
    expect(uncaught).toEqual([]);
  },
});

export { expect };
