import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Page } from '@playwright/test';
import { findModel } from '../../src/hub/catalogue.ts';
import { tinyCheckpoint } from '../../src/model/testing/tiny-checkpoint.ts';
import { test as base } from './fixtures.ts';
import type { Network } from './network.ts';

/** A static host of the user's own, on another origin. Like many, it answers a missing file with its page. */
export class ModelHost {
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

// eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
export async function withModelHost({}, use: (host: ModelHost) => Promise<void>) {
  const host = new ModelHost();
  await once(host.server.listen(0, '127.0.0.1'), 'listening');
  await use(host);
  host.server.close();
  host.server.closeAllConnections();
}

export const test = base.extend<{ host: ModelHost }>({ host: withModelHost });

/** A tiny checkpoint, by the paths at which a hub has one of the catalogue's. */
export function tinyAs(id: string) {
  const files = [...tinyCheckpoint().set('generation_config.json', Buffer.from('{}'))];
  return new Map(files.map(([name, bytes]) => [`${id}/resolve/${findModel(id)?.revision}/${name}`, bytes]));
}

export function serveTinyAs(network: Network, id: string) {
  for (const [path, bytes] of tinyAs(id)) network.files.set(`/hub/${path}`, bytes);
}

export async function openManager(page: Page) {
  await page.getByRole('button', { name: 'Manage models' }).click();
  const dialog = page.getByRole('dialog', { name: 'Models' });
  async function choose(name: string, paths: string[]) {
    const chooser = page.waitForEvent('filechooser');
    await dialog.getByRole('button', { name }).click();
    await (await chooser).setFiles(paths);
  }
  return {
    dialog,
    row: (name: string) => dialog.getByRole('listitem').filter({ hasText: name }),
    press: (name: string) => dialog.getByRole('button', { name }).click(),
    async add(address: string) {
      await dialog.getByRole('textbox', { name: 'Add your own' }).fill(address);
      await page.keyboard.press('Enter');
    },
    chooseFolder: (path: string) => choose('Choose a folder', [path]),
    chooseFiles: (paths: string[]) => choose('Choose a GGUF file', paths),
    close: () => dialog.getByRole('button', { name: 'Close' }).click(),
  };
}
