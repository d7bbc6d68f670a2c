import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The peers are the benchmarks' alone, so they live outside the package's dependencies. */
export const PEERS = join(import.meta.dirname, '.peers');

/** What it prints stays out of the tables on standard output. */
export function run(command: string, ...args: string[]): void {
  execFileSync(command, args, { stdio: ['ignore', 2, 2] });
}

export function installOnce(name: string, install: () => void): void {
  const marker = join(PEERS, name.replace(/\W/g, '-'));
  if (existsSync(marker)) return;
  mkdirSync(PEERS, { recursive: true });
  install();
  writeFileSync(marker, '');
}

/** The optional dependencies of node-llama-cpp are its builds for every kind of GPU. */
export function npmInstall(packages: string[]): void {
  installOnce(packages.join(), () =>
    run('npm', 'install', '--prefix', PEERS, '--ignore-scripts', '--omit=optional', ...packages),
  );
}
