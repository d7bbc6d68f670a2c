import type { LoadOptions } from '../../hub/load-options.ts';
import type { OpenHost } from '../recovery.ts';
import { startWorker } from './start-worker.ts';
import { openWorkerHost } from './worker-host.ts';

export function hostOpener(options: LoadOptions): OpenHost {
  const { model, hub } = options;
  // The worker would resolve a relative URL against its own script, not against the page.
  const addresses = {
    model: model && /^\.{0,2}\//.test(model) ? fromPage(model) : model,
    hub: hub && fromPage(hub),
  };
  return async (changes) => openWorkerHost(startWorker(), { ...options, ...addresses, ...changes });
}

function fromPage(url: string): string {
  const base = globalThis.document?.baseURI ?? location.href;
  return URL.canParse(url, base) ? new URL(url, base).href : url;
}
