import type { Engine } from '../../engine/index.ts';
import { EngineError } from '../../request/engine-error.ts';

/** The same engine, but `onLost` hears of a failure that cost it its model. */
export function watchForLoss(engine: Engine, onLost: () => void): Engine {
  function report(error: unknown): never {
    const code = error instanceof EngineError ? error.code : undefined;
    if (code === 'worker_failed' || code === 'inference_failed') onLost();
    throw error;
  }

  return {
    get model() {
      return engine.model;
    },
    fetch: engine.fetch,
    generate: (request) => engine.generate(request).catch(report),
    async *stream(request) {
      try {
        yield* engine.stream(request);
      } catch (error) {
        report(error);
      }
    },
    dispose: () => engine.dispose(),
  };
}
