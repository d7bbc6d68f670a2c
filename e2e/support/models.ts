import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Page } from '@playwright/test';
import { test as base } from './fixtures.ts';

/** A static host of the user's own, on another origin. Like many, it answers a missing file with its page. */
class ModelHost {
  readonly requested: string[] = [];
  /** Paths that match stop halfway, with the connection left open. */
  stalled: RegExp | undefined;
  readonly #files = new Map<string, Buffer>();
  readonly server = createServer(({ url: path = '/' }, response) => {
    this.requested.push(path);
    const file = this.#files.get(path);
    response.setHeader('Access-Control-Allow-Origin', '*');
    if (!file) return void response.setHeader('Content-Type', 'text/html').end('<!doctype html>');
    response.setHeader('Content-Length', file.length);
    if (this.stalled?.test(path)) response.write(file.subarray(0, file.length / 2));
    else response.end(file);
  });

  /** Gives the model's URL. */
  serve(name: string, files: Map<string, Buffer>) {
    for (const [file, bytes] of files) this.#files.set(`/${name}/${file}`, bytes);
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/${name}/`;
  }
}

export const test = base.extend<{ host: ModelHost }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  host: async ({}, use) => {
    const host = new ModelHost();
    await once(host.server.listen(0, '127.0.0.1'), 'listening');
    await use(host);
    host.server.close();
    host.server.closeAllConnections();
  },
});

export async function openManager(page: Page) {
  await page.getByRole('button', { name: 'Manage models' }).click();
  const dialog = page.getByRole('dialog', { name: 'Models' });
  return {
    dialog,
    row: (name: string) => dialog.getByRole('listitem').filter({ hasText: name }),
    press: (name: string) => dialog.getByRole('button', { name }).click(),
    async add(address: string) {
      await dialog.getByRole('textbox', { name: 'Add your own' }).fill(address);
      await page.keyboard.press('Enter');
    },
    async chooseFolder(path: string) {
      const chooser = page.waitForEvent('filechooser');
      await dialog.getByRole('button', { name: 'Choose a folder' }).click();
      await (await chooser).setFiles(path);
    },
    close: () => dialog.getByRole('button', { name: 'Close' }).click(),
  };
}
