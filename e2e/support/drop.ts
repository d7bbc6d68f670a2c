import { mkdir, writeFile } from 'node:fs/promises';
import { expect, test, type Page } from '@playwright/test';

/** Writes each file into the test's folder, and gives their paths. */
export async function onDisk(files: Record<string, Uint8Array>) {
  const folder = crypto.randomUUID();
  await mkdir(test.info().outputPath(folder), { recursive: true });
  const paths = Object.keys(files).map((name) => test.info().outputPath(folder, name));
  await Promise.all(Object.values(files).map((bytes, index) => writeFile(paths[index], bytes)));
  return paths;
}

/** Drags files from the disk onto the editor, through the browser's own input. */
export async function dropPaths(page: Page, files: string[]) {
  const { x, y } = await page.locator('.cm-content').first().boundingBox();
  const devtools = await page.context().newCDPSession(page);
  const drag = (type) =>
    devtools.send('Input.dispatchDragEvent', {
      type,
      x: x + 20,
      y: y + 10,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  await drag('dragEnter');
  await drag('dragOver');
  await expect(page.getByText('Drop a GGUF model')).toBeVisible();
  await drag('drop');
}

export const dropFiles = async (page: Page, files: Record<string, Uint8Array>) =>
  dropPaths(page, await onDisk(files));
