import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

/** A folder that lasts for the current test. */
export async function scratchFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'bridle-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Gives the current test an empty download cache. */
export async function scratchCache(): Promise<string> {
  const folder = await scratchFolder();
  vi.stubEnv('BRIDLE_CACHE', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  return folder;
}

export async function fileNamesUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => entry.name);
}

/** Runs `server` on a free loopback port for the current test, and returns its origin. */
export async function listen(server: Server): Promise<string> {
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => stop(server));
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function stop(server: Server) {
  server.close();
  server.closeAllConnections();
}

/** A file's bytes, or a function that answers in its place. */
export type Served = Buffer | ((response: ServerResponse) => void);

/** Serves `files` by name under any folder, and records the requests. */
export async function serveFiles(files: Map<string, Served>) {
  const requests: { path: string; authorization?: string }[] = [];
  const server = createServer(({ url: path = '', headers }, response) => {
    requests.push({ path, authorization: headers.authorization });
    const file = files.get(path.slice(path.lastIndexOf('/') + 1));
    if (typeof file === 'function') file(response);
    else if (file) response.end(file);
    else response.writeHead(404).end();
  });
  return { origin: await listen(server), requests, stop: () => stop(server) };
}
