import { invalidRequest } from '../request/check-fields.ts';
import type { Host } from './host/host.ts';
import type { RoutedModel } from '../http/route.ts';
import type { Engine } from './engine.ts';

const routedModels = new WeakMap<Engine, RoutedModel>();

/** `engine.fetch`. The routes are loaded at its first call, so a page that makes none does not pay for them. */
export function fetchOf(engine: Engine, host: Host): typeof fetch {
  const model: RoutedModel = { info: host.model, text: host, stream: (request) => engine.stream(request) };
  routedModels.set(engine, model);
  let handle: typeof fetch | undefined;
  return async (input, init) => {
    handle ??= (await import('../http/index.ts')).createFetchHandler(model);
    return handle(input, init);
  };
}

/** For a server, which makes a handler with settings of its own. */
export function routedModelOf(engine: Engine): RoutedModel {
  const model = routedModels.get(engine);
  if (!model) throw invalidRequest('This engine was not made by createEngine().');
  return model;
}
