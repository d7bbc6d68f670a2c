import { test as base, expect } from '@playwright/test';
import { TEST_MODEL } from '../../src/hub/catalogue.ts';
import { Network } from './network.ts';
import { playgroundOn, type Playground } from './playground.ts';
import { startSite } from './site.ts';

interface PerTest {
  network: Network;
  /** Opens the page as a first-time visitor, through `network`. */
  visit: (query?: Record<string, string>) => Promise<Playground>;
}

interface Shared {
  site: string;
  /** One page with the test model loaded, and the opening example's answer. */
  loaded: Playground & { firstAnswer: string };
}

export const test = base.extend<PerTest, Shared>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const { url, stop } = await startSite();
      await use(url);
      stop();
    },
    { scope: 'worker' },
  ],

  loaded: [
    async ({ browser, site }, use) => {
      const playground = playgroundOn(await browser.newPage({ serviceWorkers: 'block' }));
      await playground.page.goto(`${site}?model=${TEST_MODEL}`);
      const firstAnswer = await playground.run();
      await expect(playground.status).toContainText('Complete');
      await use({ ...playground, firstAnswer });
      await playground.page.close();
    },
    { scope: 'worker' },
  ],

  network: async ({ site }, use) => {
    const network = new Network(site);
    await network.listen();
    await use(network);
    network.close();
  },

  visit: async ({ page, network }, use) => {
    const uncaught: Error[] = [];
    page.on('pageerror', (error) => uncaught.push(error));
    await use(async (query) => {
      await page.goto(`${network.url}?${new URLSearchParams(query)}`);
      return playgroundOn(page);
    });
    expect(uncaught).toEqual([]);
  },
});

export { expect };
