import { hostOpener } from '#open-host';
import {
  aString,
  anAbortSignal,
  anIntegerFrom,
  checkFields,
  oneOf,
  type FieldRules,
} from '../request/check-fields.ts';
import type { LoadOptions } from '../hub/load-options.ts';
import { EngineClient } from './engine-client.ts';
import type { Engine } from './engine.ts';

const optionRules: FieldRules<LoadOptions> = {
  model: aString,
  hub: aString,
  contextSize: anIntegerFrom(2),
  device: oneOf('webgpu', 'wasm', 'native'),
  weights: oneOf('exact'),
  threads: anIntegerFrom(1),
  onProgress: { expected: 'a function', test: (value) => typeof value === 'function' },
  signal: anAbortSignal,
};

/** Loads a model, downloading it if need be. In a browser the model runs in a worker of its own. */
export async function createEngine(options: LoadOptions = {}): Promise<Engine> {
  const checked = checkFields<LoadOptions>('options', options, optionRules);
  checked.signal?.throwIfAborted();
  const open = hostOpener(checked);
  return new EngineClient(await open({}), open);
}
