import { EngineError, messageOf } from '../../errors/engine-error.ts';
import { modelsFor } from '../../hub/catalogue.ts';
import { probeDevice } from '../../hub/device.ts';
import type { LoadOptions } from '../../hub/load-options.ts';
import type { LoadedModel } from '../loaded-model.ts';
import type { RuntimeName } from '../../hub/runtime-names.ts';
import { findBatchSize } from './batch-check.ts';
import { rememberBatchSize } from './batch-memory.ts';
import { blameGguf, findRuntime } from '../formats/formats.ts';
import { watchGpu } from './gpu-watch.ts';
import { guardBackend } from './guard-backend.ts';
import { asRuntimeDownloadFailure, unlessStalled } from './runtime-download.ts';
import type { Runtime } from './runtime.ts';

/** Apart from `formats`, which the page imports: its bundle would otherwise hold a second copy of each runtime. */
const runtimes: Record<RuntimeName, () => Promise<Runtime>> = {
  onnx: () => import('../onnx/open-model.ts'),
  'web-llm': () => import('#web-llm-model'),
};

/** Rejects with `signal.reason` when aborted, and otherwise only with an `EngineError`. */
export async function loadModel(options: LoadOptions = {}): Promise<LoadedModel> {
  try {
    return await openAndCheck(options);
  } catch (cause) {
    options.signal?.throwIfAborted();
    if (cause instanceof EngineError) throw blameGguf(options.model, cause);
    throw (
      asRuntimeDownloadFailure(cause) ??
      new EngineError(
        'inference_failed',
        `The model could not be started (${messageOf(cause)}). Try again, or choose a smaller model.`,
        { cause },
      )
    );
  }
}

async function openAndCheck(options: LoadOptions): Promise<LoadedModel> {
  const { signal, onProgress } = options;
  signal?.throwIfAborted();
  const device = await probeDevice();
  const id = options.model ?? modelsFor(options.device === 'wasm' ? {} : device)[0].id;
  const runtime = await findRuntime(id, options);
  const { openModel } = await unlessStalled(runtimes[runtime]());
  const { opened, lost } = await watchGpu(() => openModel(id, device, options));
  const { batchTrial, build, ...model } = opened;

  const backend = guardBackend(model.backend, lost);
  try {
    // The browser's version stands for its shader compiler.
    const host = [model.device, device.gpu?.name, globalThis.navigator?.userAgent];
    const setup = JSON.stringify([id, backend.contextSize, build, batchTrial, ...host]);
    const batchSize = await rememberBatchSize(setup, () => {
      onProgress?.({ phase: 'check', loadedBytes: 0, totalBytes: 0 });
      return findBatchSize(backend, batchTrial, signal);
    });
    signal?.throwIfAborted();
    return { ...model, id, runtime, backend, batchSize };
  } catch (error) {
    await backend.dispose().catch(() => undefined);
    throw error;
  }
}
