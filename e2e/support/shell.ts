import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { playgroundOn } from './playground.ts';

/** The playground, with the masthead's menus and dialogs. */
export function shellOn(page: Page) {
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const workspaces = page.getByRole('button', { name: /^Workspace:/ });
  const dialog = page.getByRole('dialog');

  async function workspace(action: string) {
    await workspaces.click();
    const name = { name: action, exact: true };
    await page.getByRole('menuitem', name).or(page.getByRole('menuitemradio', name)).click();
  }

  async function example(title: string) {
    await button('Examples').click();
    await page.getByRole('menuitem', { name: new RegExp(`^${title}`) }).click();
  }

  async function shareLink() {
    await button('Share').click();
    const link = await dialog.getByRole('textbox', { name: 'Link' }).inputValue();
    await page.keyboard.press('Escape');
    return link;
  }

  async function importFile(text: string) {
    const choosing = page.waitForEvent('filechooser');
    await workspace('Import a file…');
    await (
      await choosing
    ).setFiles({ name: 'work.json', mimeType: 'application/json', buffer: Buffer.from(text) });
  }

  async function downloadedBy(action: () => Promise<unknown>) {
    const [download] = await Promise.all([page.waitForEvent('download'), action()]);
    return readFile(await download.path(), 'utf8');
  }

  const masthead = page.getByRole('banner');
  return {
    ...playgroundOn(page),
    masthead,
    button,
    dialog,
    workspaces,
    workspace,
    example,
    shareLink,
    importFile,
    downloadedBy,
  };
}
