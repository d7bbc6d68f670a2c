import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { BrowserContext, Page } from '@playwright/test';
import { test as base } from './fixtures.ts';
import { withModelHost, type ModelHost } from './models.ts';
import { shellOn } from './shell.ts';
import { filesIn, StaticHost } from './static-host.ts';

const COMMAND = fileURLToPath(new URL('../../src/cli/bridle.ts', import.meta.url));

interface Fixtures {
  host: StaticHost;
  modelHost: ModelHost;
  /** Quits the browser if it is running, and starts it on the same profile. */
  restartBrowser: (args?: string[]) => Promise<BrowserContext>;
}

export const test = base.extend<Fixtures>({
  serviceWorkers: 'allow',

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  host: async ({}, use) => {
    const host = new StaticHost();
    await host.start();
    await use(host);
    host.stop();
  },

  modelHost: withModelHost,

  restartBrowser: async ({ playwright, launchOptions }, use) => {
    const profile = await mkdtemp(join(tmpdir(), 'bridle-profile-'));
    let context: BrowserContext | undefined;
    await use(async (args = []) => {
      await context?.close();
      const options = { ...launchOptions, args: [...(launchOptions.args ?? []), ...args] };
      return (context = await playwright.chromium.launchPersistentContext(profile, options));
    });
    await context?.close();
    await rm(profile, { recursive: true, maxRetries: 3 });
  },
});

export function tabOn(page: Page) {
  const shell = shellOn(page);
  return { ...shell, bar: page.getByRole('contentinfo'), update: shell.button('Update') };
}

/** Waits for the one reload by which a first visit gets the service worker's headers. */
export async function openTab(context: BrowserContext, url: string) {
  const page = await context.newPage();
  await page.goto(url, { waitUntil: 'commit' });
  await page.waitForFunction(() => crossOriginIsolated && document.readyState === 'complete');
  return tabOn(page);
}

/** The files that `bridle pull --to` writes. */
export async function pull(model: string) {
  const folder = test.info().outputPath('pulled');
  const env = { ...process.env, BRIDLE_CACHE: test.info().outputPath('cache') };
  await promisify(execFile)(process.execPath, ['--import', 'tsx', COMMAND, 'pull', model, '--to', folder], {
    env,
  });
  return filesIn(folder);
}

export function storedUrls(page: Page) {
  return page.evaluate(async () => {
    const keys = (await caches.keys()).map(async (name) => (await caches.open(name)).keys());
    return (await Promise.all(keys)).flat().map(({ url }) => url);
  });
}

export function comeBackTo(page: Page) {
  return page.evaluate(() => dispatchEvent(new Event('focus')));
}

/** Removes a file as the browser would, from Cache Storage or the private file system. */
export async function evict(page: Page, pattern: RegExp) {
  await page.evaluate(async (pattern) => {
    for (const name of await caches.keys()) {
      const cache = await caches.open(name);
      for (const key of await cache.keys()) if (pattern.test(key.url)) await cache.delete(key);
    }
    async function sweep(folder: FileSystemDirectoryHandle) {
      for await (const entry of folder.values()) {
        if (entry.kind === 'directory') await sweep(entry);
        else if (pattern.test(entry.name)) await folder.removeEntry(entry.name);
      }
    }
    await sweep(await navigator.storage.getDirectory());
  }, pattern);
  await comeBackTo(page);
}
