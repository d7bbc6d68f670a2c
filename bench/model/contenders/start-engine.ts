import { createEngine, type EngineOptions } from '../../../src/engine/index.ts';

export interface Start {
  /** Until `createEngine` resolves. */
  readyMs: number;
  /** How many the cache then holds. */
  tokens: number;
}

/** Starts a model as a program would, answers a short prompt, and leaves the model loaded. */
export async function startEngine(options: EngineOptions): Promise<Start> {
  const start = performance.now();
  const engine = await createEngine(options);
  const readyMs = performance.now() - start;
  const { usage } = await engine.generate({ prompt: 'Hello', maxTokens: 2 });
  // Collection would free it.
  Object.assign(globalThis, { engine });
  return { readyMs, tokens: usage.promptTokens + usage.outputTokens };
}
