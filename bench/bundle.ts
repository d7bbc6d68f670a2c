import { mkdtempSync, rmSync } from 'node:fs';
import { join, parse } from 'node:path';
import * as tsdown from 'tsdown';
import * as vite from 'vite';
import { PEERS } from './peers.ts';

// Bridle is always measured from a bundle: under tsx, every closure pays for a helper that keeps its name.

const ROOT = join(import.meta.dirname, '..');

const folders: string[] = [];
process.once('exit', () => folders.forEach((folder) => rmSync(folder, { recursive: true })));

/** Inside the repository, so that a bundle finds the package's dependencies. */
function temporaryFolder(): string {
  const folder = mkdtempSync(join(PEERS, 'bundle-'));
  folders.push(folder);
  return folder;
}

/** Builds a script, named from `bench/`, as the package is built, and gives its path. */
export async function bundleForNode(entry: string): Promise<string> {
  const outDir = temporaryFolder();
  await tsdown.build({
    config: false,
    cwd: ROOT,
    entry: join(import.meta.dirname, entry),
    outDir,
    platform: 'node',
    format: 'esm',
    target: 'es2023',
    dts: false,
    logLevel: 'warn',
  });
  return join(outDir, `${parse(entry).name}.mjs`);
}

/** Builds a module as an app would, with its dependencies and minified, and gives its path. */
export async function bundleForBrowser(entry: string): Promise<string> {
  const outDir = temporaryFolder();
  await vite.build({
    configFile: false,
    root: ROOT,
    publicDir: false,
    base: './',
    worker: { format: 'es' },
    logLevel: 'warn',
    build: {
      outDir,
      target: 'es2023',
      chunkSizeWarningLimit: Infinity,
      rolldownOptions: {
        input: join(import.meta.dirname, entry),
        preserveEntrySignatures: 'strict',
        output: { entryFileNames: 'module.js' },
      },
    },
  });
  return join(outDir, 'module.js');
}
