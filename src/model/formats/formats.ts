import { EngineError } from '../../errors/engine-error.ts';
import { findModel } from '../../hub/catalogue.ts';
import { locateModel, type LocateOptions } from '../../hub/locate-model.ts';
import { ggufRefusal, namesGguf } from '../../hub/model-address.ts';
import { CONFIG_FILES, RUNTIME_NAMES, type RuntimeName } from '../../hub/runtime-names.ts';
import type { ModelFormat } from './model-format.ts';
import { checkpointFormat } from '../onnx/format.ts';
import { mlcFormat } from '../web-llm/format.ts';

export const formats: Record<RuntimeName, ModelFormat> = { onnx: checkpointFormat, 'web-llm': mlcFormat };

/** The runtime that a model is for, where that can be told with no network. */
export async function knownRuntime(id: string, options: LocateOptions): Promise<RuntimeName | undefined> {
  const listed = findModel(id);
  if (listed) return listed.runtime;
  const folder = await locateModel(id, options);
  for (const runtime of likeliestFirst(id)) {
    // A store that cannot be read is explained by the download that follows.
    const config = await folder.stored(CONFIG_FILES[runtime]).catch(() => undefined);
    if (typeof config === 'object') return runtime;
  }
  return undefined;
}

/** Tells by the configuration file that the model has. */
export async function findRuntime(id: string, options: LocateOptions): Promise<RuntimeName> {
  const known = await knownRuntime(id, options);
  if (known) return known;
  const folder = await locateModel(id, options);
  for (const runtime of likeliestFirst(id)) if (await folder.open(CONFIG_FILES[runtime])) return runtime;
  throw new EngineError(
    'model_not_found',
    `There is no config.json in ${id}, nor an mlc-chat-config.json. Check the model's name. ` +
      'A LoRA adapter must first be merged into its base model.',
  );
}

function likeliestFirst(id: string): RuntimeName[] {
  const suggested = RUNTIME_NAMES.filter((runtime) => formats[runtime].usualId?.test(id));
  return [...new Set([...suggested, ...RUNTIME_NAMES])];
}

/** A GGUF repository fails in several ways, none of which names the cause. */
export function blameGguf(id: string | undefined, error: unknown): unknown {
  const isAboutFiles = error instanceof EngineError && error.code.startsWith('model_');
  if (!id || !isAboutFiles || !namesGguf(id)) return error;
  return new EngineError('model_unsupported', ggufRefusal(id), { cause: error });
}
