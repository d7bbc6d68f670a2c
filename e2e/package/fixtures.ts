import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base } from '@playwright/test';
import { withModelHost, type ModelHost } from '../support/models.ts';
import { startHub } from './hub.ts';
import { copyExample, install, pack } from './project.ts';

interface Shared {
  /** An empty folder outside the checkout. */
  scratch: string;
  tarball: string;
  /** The Vite example with the tarball installed. The other examples go inside it, and share that install. */
  project: string;
  hub: string;
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern */
export const test = base.extend<{ host: ModelHost }, Shared>({
  host: withModelHost,

  scratch: [
    async ({}, use) => {
      const folder = await realpath(await mkdtemp(join(tmpdir(), 'bridle-package-')));
      await use(folder);
      await rm(folder, { recursive: true });
    },
    { scope: 'worker' },
  ],

  tarball: [async ({ scratch }, use) => use(await pack(scratch)), { scope: 'worker' }],

  project: [
    async ({ scratch, tarball }, use) => {
      const project = await copyExample('vite', join(scratch, 'app'));
      await install(project, tarball);
      await use(project);
    },
    { scope: 'worker' },
  ],

  hub: [
    async ({}, use) => {
      const { url, close } = await startHub();
      await use(url);
      close();
    },
    { scope: 'worker' },
  ],
});

export { expect } from '@playwright/test';
