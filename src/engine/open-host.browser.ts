import type { Host } from './host/host.ts';
import type { LoadOptions } from '../hub/load-options.ts';
import { openRestartingHost } from './worker/restarting-host.ts';
import { startWorker } from './worker/start-worker.ts';
import { openWorkerHost } from './worker/worker-host.ts';

export async function openHost(options: LoadOptions): Promise<Host> {
  const { model, hub } = options;
  // The worker would resolve a relative URL against its own script, not against the page.
  return openRestartingHost((given) => openWorkerHost(startWorker(), given), {
    ...options,
    model: model && /^\.{0,2}\//.test(model) ? fromPage(model) : model,
    hub: hub && fromPage(hub),
  });
}

function fromPage(url: string): string {
  const base = globalThis.document?.baseURI ?? location.href;
  return URL.canParse(url, base) ? new URL(url, base).href : url;
}
