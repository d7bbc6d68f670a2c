/// <reference lib="webworker" />
import { PrecacheController, type PrecacheEntry } from 'workbox-precaching';
import { registerRoute } from 'workbox-routing';
import { belongsTo, missingFiles, storeFile } from '../src/ui/offline/build-files.ts';
import { withIsolation } from '../src/ui/offline/isolation-headers.ts';
import type { Build, Command } from '../src/ui/offline/protocol.ts';
import { runtimeOf } from '../src/ui/offline/runtimes.ts';

declare const self: ServiceWorkerGlobalScope;

const { registration } = self;
const { scope } = registration;
const PAGE = `${scope}index.html`;
/** One cache for each copy of the site. Builds share it, since a file's key carries its hash. */
const cacheName = `bridle/v1 ${scope}`;

// Workbox's type allows bare URLs too, which its build never writes.
const manifest = self.__WB_MANIFEST as PrecacheEntry[];
const entries = manifest.map((entry) => ({ ...entry, url: new URL(entry.url, scope).href }));
const shell = new PrecacheController({
  cacheName,
  plugins: [
    {
      cacheWillUpdate: async ({ request, response }) =>
        (await belongsTo(build, request.url, response)) ? response : null,
    },
  ],
});
shell.addToCacheList(entries.filter(({ url }) => !runtimeOf(url)));

const keyOf = (url: string): string => shell.getCacheKeyForURL(url) ?? url;
const build: Build = {
  cacheName,
  files: entries.map(({ url }) => ({ url: keyOf(url), runtime: runtimeOf(url) })),
};

async function answer(key: string, request: Request): Promise<Response> {
  return withIsolation((await caches.match(key, { cacheName, ignoreVary: true })) ?? (await fetch(request)));
}

/** An update brings the runtimes that were in use, so that what was ready offline stays so. */
async function renewRuntimes(): Promise<void> {
  const stored = await (await caches.open(cacheName)).keys();
  const inUse = stored.flatMap(({ url }) => runtimeOf(url) ?? []);
  for (const url of await missingFiles(build, inUse)) await storeFile(build, url);
}

/** In place of Workbox's clean-up on activation, which would take an old tab's lazy parts from it. */
async function tidy(asker: Client): Promise<void> {
  const cache = await caches.open(cacheName);
  const stale = (await cache.keys()).filter(({ url }) => !build.files.some((file) => file.url === url));
  const tabs = await self.clients.matchAll({ type: 'window' });
  const isAlone = tabs.length === 1 && tabs[0].id === asker.id;
  if (!isAlone || registration.installing || registration.waiting) return;
  for (const request of stale) await cache.delete(request);
}

self.addEventListener('install', (event) => event.waitUntil(shell.install(event).then(renewRuntimes)));

// So that the first visit can go offline too, with no reload.
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));

self.addEventListener('message', (event) => {
  const { type } = event.data as Command;
  if (type === 'describe') event.ports[0].postMessage(build);
  if (type === 'activate') event.waitUntil(self.skipWaiting());
  if (type === 'tidy') event.waitUntil(tidy(event.source as Client));
});

// Only the page's own two addresses: a model, a hub or a site in a folder below never gets the page.
registerRoute(
  ({ request, url }) => request.mode === 'navigate' && [scope, PAGE].includes(url.origin + url.pathname),
  ({ event, request }) => {
    // The host may change the page's hub tag or headers without a new build.
    event.waitUntil(storeFile(build, keyOf(PAGE)).catch(() => undefined));
    return answer(keyOf(PAGE), request);
  },
);

// Any asset, since a tab of an older build asks for that build's.
registerRoute(
  ({ url }) => url.href.startsWith(`${scope}assets/`) || keyOf(url.href) !== url.href,
  ({ request }) => answer(keyOf(request.url), request),
);
