import { createEngine, EngineError, type Engine } from '../../engine/index.ts';
import { Failure } from '../command/failure.ts';
import { withProgress } from '../command/progress.ts';
import type { Terminal } from '../command/terminal.ts';
import { refuseForeignModel } from './model-name.ts';
import type { ModelOptions } from './options.ts';

export async function openEngine(model: string, options: ModelOptions, terminal: Terminal): Promise<Engine> {
  refuseForeignModel(model);
  const { hub, ctxSize, native } = options;
  try {
    return await withProgress(terminal, (onProgress) =>
      // llama.cpp's `-c 0` leaves the size to the model.
      createEngine({
        model,
        hub,
        contextSize: ctxSize || undefined,
        device: native ? 'native' : 'wasm',
        onProgress,
      }),
    );
  } catch (error) {
    const isTooLarge = !native && error instanceof EngineError && error.code === 'device_unsupported';
    throw isTooLarge
      ? new Failure(`error: ${error.message} Or add --native, which has no such limit.`)
      : error;
  }
}
