import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type JSHandle, type Page, type Worker } from '@playwright/test';
import type * as Bridle from '../../src/engine/index.ts';
import { SITE_FOLDER } from './site.ts';

type Library = Pick<typeof Bridle, 'createEngine'>;

/** The path on the built site of the file whose name starts so. */
export function assetPath(start: string) {
  return `/assets/${readdirSync(join(SITE_FOLDER, 'assets')).find((name) => name.startsWith(start))}`;
}

/** The library as the site has built it, for a page of the site to call directly. */
export function libraryOn(page: Page): Promise<JSHandle<Library>> {
  return page.evaluateHandle(`import('${assetPath('create-engine-')}')`);
}

export async function engineOn(page: Page, options: Bridle.EngineOptions) {
  return (await libraryOn(page)).evaluateHandle((library, given) => library.createEngine(given), options);
}

export const isModelWorker = (worker: Worker) => worker.url().includes('/inference-');

/** Oldest first. */
export function modelWorkers(page: Page): Worker[] {
  return page.workers().filter(isModelWorker);
}

/** Threads that fail to start are ended, so workers that outlast a run beside the `others` have taken part in it. */
export async function expectThreads(page: Page, others: number) {
  const cores = await page.evaluate(() => navigator.hardwareConcurrency);
  expect(page.workers().length > others).toBe(cores > 1);
}
