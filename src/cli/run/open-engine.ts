import { createEngine, type Engine } from '../../engine/index.ts';
import { withProgress } from '../command/progress.ts';
import type { Terminal } from '../command/terminal.ts';
import { refuseForeignModel } from './model-name.ts';
import type { ModelOptions } from './options.ts';

export async function openEngine(model: string, options: ModelOptions, terminal: Terminal): Promise<Engine> {
  refuseForeignModel(model);
  const { hub, ctxSize, threads, weights, native } = options;
  const engine = await withProgress(terminal, (onProgress) =>
    createEngine({
      model,
      hub,
      // llama.cpp's `-c 0` leaves the size to the model.
      contextSize: ctxSize || undefined,
      threads: threads || undefined,
      weights,
      device: native ? 'native' : 'wasm',
      onProgress,
    }),
  );
  const { fallbackReason } = engine.model;
  if (fallbackReason) terminal.stderr.write(`note: Running on the CPU. ${fallbackReason}\n`);
  return engine;
}
