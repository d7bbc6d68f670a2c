import { RUNTIME_DEADLINE_SECONDS } from '../../model/load/runtime-download.ts';
import type { Build } from './protocol.ts';
import type { RuntimeBuild } from './runtimes.ts';

/** The files of the shell and of `runtimes` that the browser does not hold. */
export async function missingFiles({ cacheName, files }: Build, runtimes: RuntimeBuild[]): Promise<string[]> {
  const stored = new Set((await (await caches.open(cacheName)).keys()).map(({ url }) => url));
  const needed = files.filter(({ runtime }) => !runtime || runtimes.includes(runtime));
  return needed.map(({ url }) => url).filter((url) => !stored.has(url));
}

export async function storeFile(build: Build, url: string): Promise<void> {
  const response = await fetch(url, {
    cache: 'no-cache',
    signal: AbortSignal.timeout(RUNTIME_DEADLINE_SECONDS * 1000),
  });
  if (!(await belongsTo(build, url, response)))
    throw new Error(`The host no longer serves ${fileName(url)} of this version`);
  // A copy, since a browser will not open a page from a response that was redirected.
  await (await caches.open(build.cacheName)).put(url, new Response(response.body, response));
}

/** False for an error, a sign-in page, a host's page for any missing file, and another build's page. */
export async function belongsTo({ files }: Build, url: string, response: Response): Promise<boolean> {
  if (response.status !== 200) return false;
  if (fileName(url) !== 'index.html') return !response.headers.get('Content-Type')?.startsWith('text/html');
  const scripts = (await response.clone().text()).match(/(?<=\.\/)assets\/[^"]+\.js(?=")/g) ?? [];
  return scripts.length > 0 && scripts.every((path) => files.some((file) => file.url.endsWith(`/${path}`)));
}

export function fileName(url: string): string {
  return new URL(url).pathname.replace(/.*\//, '');
}
