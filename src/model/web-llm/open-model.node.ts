import { EngineError } from '../../request/engine-error.ts';

/** Refuses without importing web-llm, which a server's bundler would otherwise have to build. */
export async function openModel(id: string): Promise<never> {
  throw new EngineError(
    'device_unsupported',
    `${id} needs WebGPU in a browser. Choose a GGUF or SmolLM2 model, which run in Node.`,
  );
}
