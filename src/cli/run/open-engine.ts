import { createEngine, EngineError, type Engine } from '../../engine/index.ts';
import { findModel } from '../../hub/catalogue.ts';
import { Failure } from '../command/failure.ts';
import { withProgress } from '../command/progress.ts';
import type { Terminal } from '../command/terminal.ts';
import type { ModelOptions } from './options.ts';

const REMEDY = 'Give a Hugging Face checkpoint (safetensors), such as HuggingFaceTB/SmolLM2-360M-Instruct.';

/** Names what people bring from elsewhere, which the engine would only fail to find. */
export function refuseForeignModel(model: string): void {
  if (/\.gguf$/i.test(model))
    throw new Failure(`error: ${model} is a GGUF file, whose weights Bridle cannot run. ${REMEDY}`);
  if (/\.ya?ml$/i.test(model)) {
    throw new Failure(
      `error: ${model} holds no weights. ${REMEDY} Add --local-ai ${model} for its settings.`,
    );
  }
  if (findModel(model)?.runtime === 'web-llm')
    throw new Failure(`error: ${model} runs only in a browser. ${REMEDY}`);
}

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
