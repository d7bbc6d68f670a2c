import { mkdtempSync, rmSync } from 'node:fs';
import { join, parse } from 'node:path';
import { build } from 'tsdown';
import { PEERS } from './peers.ts';

/**
 * Builds a script as the package is built, and gives its path. Under tsx, every closure would pay for a
 * helper that keeps its name.
 */
export async function bundle(entry: string): Promise<string> {
  // Inside the repository, so that the bundle finds the package's dependencies.
  const outDir = mkdtempSync(join(PEERS, 'bundle-'));
  process.once('exit', () => rmSync(outDir, { recursive: true }));
  await build({
    config: false,
    cwd: join(import.meta.dirname, '..', '..'),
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
