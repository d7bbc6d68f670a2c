import { expect, type Page } from '@playwright/test';
import { dropFiles } from './drop.ts';
import { playgroundOn } from './playground.ts';

/** The playground, with the parts of its Constraint pane. */
export function writingOn(page: Page) {
  const playground = playgroundOn(page);
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const tab = (name: string) => page.getByRole('tab', { name });

  async function command(name: string) {
    await button('Commands').click();
    await page.getByRole('menuitem', { name }).click();
  }

  /** Exactly, with the white space that `toHaveText` would even out. */
  async function expectGrammar(text: string) {
    const lines = () => playground.grammar.locator('.cm-line').allTextContents();
    await expect.poll(lines).toEqual(text.split('\n'));
  }

  async function openFile(name: string, content: string | Buffer) {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Open file').click()]);
    await chooser.setFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });
  }

  return {
    ...playground,
    tools: page.getByRole('textbox', { name: 'Tools' }),
    selection: () => page.evaluate(() => getSelection()?.toString()),
    button,
    tab,
    command,
    expectGrammar,
    openFile,
    dropFile: (name: string, content: string) => dropFiles(page, { [name]: Buffer.from(content) }),
  };
}
