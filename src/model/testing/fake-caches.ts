import { vi } from 'vitest';

const urlOf = (request: string | Request) => new Request(request).url;

/** The part of Cache Storage that web-llm and Bridle use, for Node. */
export function stubCaches() {
  const byName = new Map<string, Map<string, Blob>>();
  async function open(name: string) {
    const bodies = byName.get(name) ?? new Map<string, Blob>();
    byName.set(name, bodies);
    return {
      match: async (request) => bodies.get(urlOf(request)) && new Response(bodies.get(urlOf(request))),
      put: async (request, response) => void bodies.set(urlOf(request), await response.blob()),
      delete: async (request) => bodies.delete(urlOf(request)),
      keys: async () => [...bodies.keys()].map((url) => new Request(url)),
    };
  }
  vi.stubGlobal('caches', { open, match: async (url, { cacheName }) => (await open(cacheName)).match(url) });
}
