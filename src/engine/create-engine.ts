import * as v from 'valibot';
import { hostOpener } from '#open-host';
import {
  aString,
  anInteger,
  anAbortSignal,
  oneOf,
  closedObject,
  validate,
  type SchemasOf,
} from '../request/validate.ts';
import { MAX_THREADS, type LoadOptions } from '../hub/load-options.ts';
import { EngineClient } from './engine-client.ts';
import type { Engine } from './engine.ts';

const engineOptions = closedObject({
  model: v.optional(aString),
  hub: v.optional(aString),
  contextSize: v.optional(anInteger(2)),
  device: v.optional(oneOf('webgpu', 'wasm', 'native')),
  weights: v.optional(oneOf('exact')),
  threads: v.optional(anInteger(1, MAX_THREADS)),
  onProgress: v.optional(v.function('a function')),
  signal: v.optional(anAbortSignal),
} satisfies SchemasOf<LoadOptions>);

/** Loads a model, downloading it if need be. In a browser the model runs in a worker of its own. */
export async function createEngine(options: LoadOptions = {}): Promise<Engine> {
  const checked = validate(engineOptions, options, { name: 'options' });
  checked.signal?.throwIfAborted();
  const open = hostOpener(checked);
  return new EngineClient(await open({}), open);
}
